import type { Note } from "../../shared/runtime-protocol";
import { focusedIn } from "../dom/tree";
import type { Secrets } from "../secrets";
import { around } from "./boxes";
import { Canvas, scrollAt } from "./canvas";
import { CommentBox } from "./comment-box";
import { on } from "./controls";
import { create } from "./elements";
import { follow } from "./following";
import { Layer } from "./layer";
import { Mark } from "./mark";
import type { Notes } from "./notes";
import { areaSketch, type Tool, textSketch } from "./sketch";
import { Toolbar } from "./toolbar";

const pixelsPerLine = 16;

/** Open, it takes all input. Closed, it shows the marks and takes none. With no marks either, it is not in the page. */
export class Overlay {
  readonly #notes: Notes;
  readonly #closed: () => void;
  readonly #layer = new Layer();
  readonly #marks = new Map<Note, Mark>();
  readonly #markList = create("div", "marks");
  readonly #canvas: Canvas;
  readonly #comment: CommentBox;
  readonly #toolbar: Toolbar;
  #following: AbortController | undefined;
  #open: { focusBefore: Element | null; over: AbortController } | undefined;
  #tool: Tool = "area";
  #selected: Note | undefined;
  #commenting = false;

  constructor(notes: Notes, secrets: Secrets, closed: () => void) {
    this.#notes = notes;
    this.#closed = closed;
    this.#canvas = new Canvas(
      (at) => {
        this.#select(undefined, false);
        return this.#tool === "area" ? areaSketch(at) : textSketch(at, secrets, this.#layer);
      },
      (subject) => notes.isFull("user") || this.#select(notes.add("user", subject, ""), true),
    );
    this.#comment = new CommentBox(notes, () => {
      if (this.#selected) this.#marks.get(this.#selected)?.pin.focus({ preventScroll: true });
      this.#commenting = false;
      this.draw();
    });
    this.#toolbar = new Toolbar({
      choose: (tool) => {
        this.#tool = tool;
        this.#focusCanvas();
        this.draw();
      },
      clear: () => notes.remove(...notes.all),
      done: () => this.close(),
    });
    const { surface } = this.#layer;
    surface.append(this.#canvas.element, this.#markList, this.#comment.element, this.#toolbar.element);
    on(surface, "wheel", (event) => {
      if (event.ctrlKey || (event.target as Element).localName === "textarea") return;
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : pixelsPerLine;
      scrollAt({ x: event.clientX, y: event.clientY }, event.deltaX * unit, event.deltaY * unit);
    });
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  open(): void {
    if (this.#open) return;
    this.#open = { focusBefore: focusedIn(document), over: new AbortController() };
    const options = { capture: true, signal: this.#open.over.signal };
    addEventListener("keydown", (event) => event.isTrusted && this.#key(event), options);
    this.#layer.show(true);
    this.draw();
    this.#focusCanvas();
  }

  close(): void {
    if (!this.#open) return;
    const { focusBefore, over } = this.#open;
    this.#open = this.#selected = undefined;
    over.abort();
    this.#canvas.cancel();
    this.draw();
    (focusBefore as HTMLElement | null)?.focus?.({ preventScroll: true });
    this.#closed();
  }

  /** Leaves nothing in the page. */
  remove(): void {
    this.#open = void this.#open?.over.abort();
    this.#following = void this.#following?.abort();
    this.#layer.hide();
  }

  draw(): void {
    // An extension that is switched off cannot say goodbye.
    if (!chrome.runtime?.id) return void this.remove();
    const notes = this.#notes;
    const lostSelection = this.#selected !== undefined && !notes.all.includes(this.#selected);
    if (lostSelection) this.#selected = undefined;
    this.#matchMarks();
    if (!this.#open && notes.all.length === 0) {
      this.remove();
      return;
    }
    this.#layer.show(false);
    const { surface } = this.#layer;
    surface.inert = !this.#open;
    surface.dataset.tool = this.#tool;
    for (const [note, mark] of this.#marks) mark.draw(note === this.#selected);
    const commented = this.#commenting ? this.#selected : undefined;
    const boxes = commented ? notes.boxesOf(commented) : [];
    this.#comment.draw(commented, boxes.length > 0 ? around(boxes) : undefined);
    this.#toolbar.draw(this.#tool, notes.all.length === 0, notes.isFull("user"));
    if (lostSelection) this.#focusCanvas();
    if (this.#following) return;
    this.#following = new AbortController();
    // A page can come back from the history after its share has ended. If it has not, the worker restores the marks.
    const leave = (event: Event): void => {
      if (!event.isTrusted) return;
      this.close();
      this.remove();
    };
    addEventListener("pagehide", leave, { signal: this.#following.signal });
    follow(
      () => this.draw(),
      () => notes.reanchor(),
      this.#following.signal,
    );
  }

  #matchMarks(): void {
    for (const [note, mark] of this.#marks) {
      if (this.#notes.all.includes(note)) continue;
      this.#marks.delete(note);
      mark.element.remove();
    }
    for (const note of this.#notes.all) {
      if (this.#marks.has(note)) continue;
      const mark = new Mark(note, this.#notes, (edit) => this.#select(note, edit));
      this.#marks.set(note, mark);
      this.#markList.append(mark.element);
    }
  }

  #select(note: Note | undefined, edit: boolean): void {
    this.#selected = note;
    this.#commenting = true;
    this.draw();
    if (edit) this.#comment.focus();
  }

  #focusCanvas(): void {
    this.#canvas.element.focus({ preventScroll: true });
  }

  /** On the window, since the page can have taken the focus. */
  #key(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.isComposing) {
      event.preventDefault();
      event.stopImmediatePropagation();
      this.close();
    } else if (event.key === "Tab" || (event.key === "Unidentified" && event.code === "Tab")) {
      // The page is covered, so the focus goes round the overlay.
      event.preventDefault();
      event.stopImmediatePropagation();
      const { surface } = this.#layer;
      const stops = [...surface.querySelectorAll<HTMLElement>(".canvas, button:enabled, textarea")].filter((stop) =>
        stop.checkVisibility(),
      );
      const at = stops.indexOf((surface.getRootNode() as ShadowRoot).activeElement as HTMLElement);
      stops.at((at + (event.shiftKey ? -1 : 1)) % stops.length)?.focus({ preventScroll: true });
    }
  }
}
