import type { Point } from "../../generated/protocol";
import type { FieldKind, Input } from "../../shared/input";
import { Refusal } from "../../shared/refusal";
import type { InputOutcome } from "../../shared/runtime-protocol";
import { Departure } from "../departure";
import { innermostFocus, isForeignFrame, windowOf } from "../dom/tree";
import type { Page } from "../page";
import { nextFrame, nextTask, type TimeLimit } from "../until";
import { Rollback } from "./rollback";
import { takeOverNewTabs } from "./synthetic/new-tabs";
import { isOwnEvent, sendInput } from "./synthetic/send-input";

export interface Hooks {
  /** Whether the element is still all that it was when it was aimed at. */
  unchanged(): boolean;
  landed(): void;
  /** The input is over, and has left nothing for a later task to start. */
  finished(): void;
}

/**
 * Watches a write's input arrive. The page can change between aiming and landing, so the check that counts is made
 * here, and input that would reach something else is stopped.
 */
export abstract class Guard {
  /** When input was last on its way. */
  activeAt = performance.now();
  protected readonly page: Page;
  protected readonly ready: Ready;
  protected readonly hooks: Hooks;
  protected arrival: InputOutcome["arrival"] = "unseen";
  protected warning: string | undefined;
  /** Why input that had begun to land was stopped. */
  protected failure: Refusal | undefined;
  /** Settles after the first frame since a field last changed. A page may take the change back until then. */
  #drawn: Promise<void> | undefined;
  #opens: string | undefined;
  readonly #rollback = new Rollback();
  readonly #over = new AbortController();
  readonly #departure = new Departure(this.#over.signal);

  constructor(page: Page, ready: Ready, hooks: Hooks) {
    this.page = page;
    this.ready = ready;
    this.hooks = hooks;
    const changed = (): void => {
      if (!document.hidden) this.#drawn = nextFrame().then(nextTask);
    };
    windowOf(ready.element).addEventListener("input", changed, { capture: true, signal: this.#over.signal });
    // A middle click, or a key that we do not know as a shortcut, can use the clipboard too.
    this.listen(["paste"], (event) => {
      if (!this.mayPaste(event as ClipboardEvent))
        this.#shield(event, "A paste that had not been approved was stopped.");
    });
    this.listen(["copy", "cut", "dragstart"], (event) => {
      if (page.secrets.kindOf(innermostFocus(document)))
        this.#shield(event, "A copy out of a secret field was stopped.");
    });
  }

  disarm(): void {
    this.#over.abort();
  }

  protected get disarmed(): AbortSignal {
    return this.#over.signal;
  }

  /** Gives the input from script. */
  async sendInput(input: Input): Promise<void> {
    if (isForeignFrame(this.ready.receiver)) {
      throw new Refusal(
        "frame_not_accessible",
        "Without the debugger, input reaches a frame of another origin only through --frame.",
      );
    }
    if (input.primitive === "edit") return;
    const open = (url: string | Refusal): void => {
      if (url instanceof Refusal) this.failure = url;
      else this.#opens ??= url;
    };
    takeOverNewTabs(this.ready.element, open, this.#over.signal);
    await sendInput(input, this.ready.element, this.#over.signal, (warning) => (this.warning = warning));
  }

  /** Whether more of the input may follow. */
  mayContinue(): boolean {
    this.activeAt = performance.now();
    return this.arrival !== "missed" && !this.failure && !this.#departure.leaving;
  }

  get outcome(): InputOutcome {
    const { leaving, movedTo } = this.#departure;
    return { arrival: this.arrival, leaving, movedTo, opens: this.#opens, warning: this.warning };
  }

  /** Once all the input has been handled. It throws if the write did not have its effect. */
  async settle(limit: TimeLimit): Promise<InputOutcome> {
    if (this.arrival === "unseen" && isForeignFrame(this.ready.receiver) && this.reachedFrame()) {
      this.decide(true);
      return {
        ...this.outcome,
        warning: "The input went to a frame of another origin, where its effect cannot be seen.",
      };
    }
    if (this.failure) throw this.failure;
    if (!this.#departure.leaving) await this.#drawn;
    const found = this.arrival === "landed" && !this.#departure.leaving ? await this.verify(limit) : {};
    const warning = [found.warning, this.warning].filter(Boolean).join(" ") || undefined;
    return { ...this.outcome, ...found, warning };
  }

  /** After a failure, puts back the content of the fields. Returns false if it could not. */
  rollBack(): Promise<boolean> {
    this.disarm();
    return this.#rollback.run();
  }

  /** Call it first, for a write whose edits are to be taken back if it fails. */
  protected watchEdits(): void {
    // A script's editing command has no beforeinput of its own.
    this.listen(
      ["beforeinput", "input"],
      () => this.arrival !== "missed" && this.#rollback.note(innermostFocus(document)),
    );
    this.#rollback.note(innermostFocus(document));
  }

  /** What the write has done to its element. */
  protected abstract verify(limit: TimeLimit): Partial<InputOutcome> | Promise<Partial<InputOutcome>>;

  /** Events in a frame never reach this document, but a press or a key there shows in the focus. */
  protected reachedFrame(): boolean {
    return innermostFocus(document) === this.ready.receiver;
  }

  protected mayPaste(_event: ClipboardEvent): boolean {
    return false;
  }

  /** Hears the browser's events and our own, never those that a page forges. */
  protected listen(
    types: string[],
    hear: (event: Event) => void,
    on: EventTarget = windowOf(this.ready.element),
  ): void {
    const options = { capture: true, passive: false, signal: this.#over.signal };
    for (const type of types)
      on.addEventListener(type, (event) => (event.isTrusted || isOwnEvent(event)) && hear(event), options);
  }

  /** Runs after all the page's own listeners for an event that is being dispatched. */
  protected afterPage(event: Event, run: () => void): void {
    const options = { once: true, signal: this.#over.signal };
    event.currentTarget?.addEventListener(event.type, (last) => last === event && run(), options);
  }

  protected decide(onTarget: boolean): void {
    if (this.arrival !== "unseen") return;
    this.arrival = onTarget ? "landed" : "missed";
    if (onTarget) this.hooks.landed();
  }

  protected stop(event: Event): void {
    event.stopImmediatePropagation();
    // Cancelling pointerdown would hold back the mousedown, whose default action moves the focus.
    if (event.type !== "pointerdown") event.preventDefault();
  }

  #shield(event: Event, why: string): void {
    this.stop(event);
    this.warning = why;
  }
}

export interface Place {
  element: Element;
  /** The control that the input operates: the element, or one around or inside it. */
  receiver: Element;
  /** In the viewport of the element's own document. */
  point: Point;
}

/** An element that a write could act on now. */
export interface Ready extends Place {
  field?: FieldKind;
  to?: Place;
  /** The element is already as the write would leave it. */
  done?: boolean;
  byScript?: boolean;
}
