import type { AnnotatedElement, Annotation, Author, Box } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { KeptNotes, Note } from "../../shared/runtime-protocol";
import { rectsOf } from "../dom/geometry";
import { parentOf } from "../dom/tree";
import { shorten } from "../names";
import type { Page } from "../page";
import { readSeen, viewOf } from "../read/seen";
import { TextReader } from "../read/text";
import { around, moved, rounded, viewport, visibleAreaOf } from "./boxes";
import { PageText, Passage } from "./passage";
import { isPositional, selectorFor } from "./selector-for";

/** For each author, so that an agent cannot use up the user's. */
export const mostNotes = 100;
const longestElementText = 300;
const styles = "display position color background-color font-family font-size font-weight margin padding border";

/** An element, some text, or a region in the viewport. */
export type Subject = Element | Passage | Box;

/** A document's annotations, and what each is anchored to. */
export class Notes {
  readonly #page: Page;
  readonly #changed: () => void;
  readonly #anchors = new WeakMap<Note, Element | Passage>();
  #kept: Omit<KeptNotes, "open"> = { revision: 0, lastId: 0, notes: [] };

  constructor(page: Page, changed: () => void) {
    this.#page = page;
    this.#changed = changed;
  }

  get all(): Note[] {
    return this.#kept.notes;
  }

  get kept(): Omit<KeptNotes, "open"> {
    return this.#kept;
  }

  /** Takes over those of the tab's earlier document, unless its own are as new. */
  restore(kept: Omit<KeptNotes, "open">): void {
    if (kept.revision > this.#kept.revision) this.#kept = kept;
    this.#changed();
  }

  isFull(author: Author): boolean {
    return this.all.filter((note) => note.author === author).length >= mostNotes;
  }

  add(author: Author, subject: Subject, comment: string): Note {
    if (this.isFull(author)) {
      throw new Refusal("too_large", `The tab has ${mostNotes} annotations by agents, which is the limit.`, {
        hint: "Read the user's annotations, then remove all with --clear.",
      });
    }
    const anchored = subject instanceof Element || subject instanceof Passage;
    const kind = !anchored ? "screenshot" : subject instanceof Passage ? "text" : "dom";
    const rect = moved(anchored ? viewport() : subject, scrollX, scrollY);
    const note: Note = { id: ++this.#kept.lastId, kind, author, comment, url: location.href, rect };
    if (anchored) this.#anchors.set(note, subject);
    this.#describe(note);
    this.all.push(note);
    this.#commit();
    return note;
  }

  change(note: Note, change: Partial<Pick<Note, "comment" | "rect">>): void {
    Object.assign(note, change);
    this.#commit();
  }

  remove(...notes: Note[]): void {
    this.#kept.notes = this.all.filter((note) => !notes.includes(note));
    this.#commit();
  }

  /** Where it is in the viewport. There are none while its anchor is not on the page. */
  boxesOf(note: Note): Box[] {
    if (note.kind === "screenshot") return note.url === location.href ? [moved(note.rect, -scrollX, -scrollY)] : [];
    const anchor = this.#anchors.get(note);
    if (!anchor?.isConnected) return [];
    if (anchor instanceof Passage) return anchor.boxes;
    const boxes = rectsOf(anchor);
    return boxes.length > 0 ? [around(boxes)] : [];
  }

  windowOf(note: Note): Box {
    const anchor = this.#anchors.get(note);
    return visibleAreaOf(!anchor ? null : anchor instanceof Passage ? anchor.parent : parentOf(anchor));
  }

  /** Looks for the anchors that the page has replaced, as a framework or a reload does. */
  reanchor(): void {
    let text: PageText | undefined;
    for (const note of this.all) {
      if (note.kind === "screenshot" || note.url !== location.href || this.#anchors.get(note)?.isConnected) continue;
      if (note.textAnchor) text ??= new PageText(this.#page.secrets);
      const found = note.textAnchor ? text?.find(note.textAnchor) : this.#elementLike(note.element);
      if (found) this.#anchors.set(note, found);
    }
  }

  list(): Annotation[] {
    this.#page.secrets.scan();
    this.reanchor();
    return this.all.map((note) => {
      const attached = this.#describe(note);
      const anchor = this.#anchors.get(note);
      return {
        ...note,
        rect: rounded(note.rect),
        viewportRect: rounded(moved(note.rect, -scrollX, -scrollY)),
        selector: note.element?.selector,
        ref: attached && anchor instanceof Element ? this.#page.refs.of(anchor) : undefined,
        detached: !attached,
      };
    });
  }

  /** Brings a note up to date with its anchor, and says whether it has one. */
  #describe(note: Note): boolean {
    const boxes = this.boxesOf(note);
    const anchor = this.#anchors.get(note);
    if (boxes.length === 0 || !anchor) return boxes.length > 0;
    note.rect = moved(around(boxes), scrollX, scrollY);
    if (anchor instanceof Passage) {
      Object.assign(note, { text: anchor.text, textAnchor: anchor.anchor });
    } else {
      const computed = getComputedStyle(anchor);
      const style = Object.fromEntries(styles.split(" ").map((name) => [name, computed.getPropertyValue(name)]));
      note.element = { selector: selectorFor(anchor), text: this.#textOf(anchor), style };
    }
    return true;
  }

  /** A position alone would find whatever has moved into it. */
  #elementLike(known: AnnotatedElement | undefined): Element | undefined {
    const [found, another] = known ? this.#page.all({ selector: known.selector }) : [];
    if (!known || !found || another) return undefined;
    return !isPositional(known.selector) || this.#textOf(found) === known.text ? found : undefined;
  }

  #textOf(element: Element): string {
    const reader = new TextReader(1);
    readSeen(element, viewOf(this.#page), reader);
    return shorten(this.#page.secrets.scrubber.text(reader.result), longestElementText);
  }

  #commit(): void {
    this.#kept.revision++;
    this.#changed();
  }
}
