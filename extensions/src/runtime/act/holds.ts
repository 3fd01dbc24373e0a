import type { Chunk, ElementRef } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { Held, Hold, Input, Landed, Landing, Need, PageAim, Reverted } from "../../shared/runtime-protocol";
import { surfaceOf } from "../dom/code-editors";
import { isVisible, toViewport } from "../dom/geometry";
import { isLive } from "../dom/tree";
import type { Page } from "../page";
import { outline } from "../paint";
import { NotYet, nextTask, type Patience, until } from "../until";
import { checkBounds } from "./bounds";
import { checking } from "./checking";
import { dragging } from "./dragging";
import { editing } from "./editing";
import { filling } from "./filling";
import type { Guard } from "./guard";
import { foreignOrigin, identityOf, viewOf } from "./identity";
import { keying } from "./keying";
import type { Manner, Ready } from "./manner";
import { clicking, hovering } from "./pointing";
import { isAnimated, rememberScroll, staysStill } from "./reach";
import { Reversions } from "./reversions";
import { rememberSelection } from "./selection";
import { wheeling } from "./wheeling";

interface Entry {
  ready: Ready;
  identity: string;
  /** The user has seen this element, so no other may take its place. */
  pinned: boolean;
  undoShowing?: (denied: boolean) => void;
  guard?: Guard;
  watchValue?: (changed: boolean) => void;
}

/** The worker sends input within this time of aiming, or aims again. */
const inFlightMs = 1000;

/** The elements that tickets are bound to. */
export class Holds {
  readonly #entries = new Map<string, Entry>();
  readonly #staged = new Map<string, Blob[][]>();
  /** For each write that moves the focus before its input comes, the undoing of that. */
  readonly #selections = new Map<string, () => void>();
  readonly #page: Page;
  readonly #report: (news: Landed | Reverted) => void;
  readonly reversions: Reversions;

  constructor(page: Page, report: (news: Landed | Reverted) => void) {
    this.reversions = new Reversions(
      (element) => report({ type: "reverted", element: page.identify(element) }),
      () => this.#entries.values().some(({ guard }) => guard),
    );
    this.#page = page;
    this.#report = report;
  }

  async show(hold: Hold, patience: Patience): Promise<Held> {
    let scroll: ReturnType<typeof rememberScroll> | undefined;
    const ready = await until(
      () => this.#ready(hold, undefined, (element) => (scroll ??= rememberScroll(element))),
      patience,
    );
    scroll?.settle();
    const erasers = [ready, ready.to].map((place) => place && outline(surfaceOf(place.receiver)));
    const undoShowing = (denied: boolean): void => {
      for (const erase of erasers) erase?.();
      if (denied) scroll?.restore();
    };
    this.#entries.set(hold.ticket, { ready, identity: this.#identity(ready), pinned: true, undoShowing });
    return this.#held(hold, ready.element, ready.receiver, ready.to?.receiver);
  }

  peek(hold: Hold): Held {
    const manner = this.#manner(hold);
    const element = manner.find();
    return this.#held(hold, element, element, manner.findOther?.());
  }

  rehearse(hold: Hold, patience: Patience): Promise<ElementRef> {
    const manner = this.#manner(hold);
    return until(async () => {
      const element = manner.find();
      manner.check(element);
      this.refuseWhileInFlight();
      await manner.examine?.(element);
      return this.#page.identify(element);
    }, patience);
  }

  aim(hold: Hold, patience: Patience): Promise<PageAim> {
    const { ticket } = hold;
    const earlier = this.#entries.get(ticket);
    earlier?.undoShowing?.(false);
    earlier?.guard?.disarm();
    const pinned = earlier?.pinned ? earlier : undefined;
    return until(async () => {
      // Input that missed says that the element moves, whether or not an animation shows it.
      const missed = earlier?.guard?.landing.arrival === "missed" && earlier.ready.element;
      if (missed && isLive(missed) && !(await staysStill(missed))) throw this.#moving(missed);
      const ready = await this.#ready(hold, pinned);
      checkBounds(hold, ready.receiver, () => this.peek(hold));
      const identity = this.#identity(ready);
      const element = this.#page.identify(ready.receiver);
      const watchValue = ready.done ? undefined : this.reversions.expect(ready.element, hold.need);
      if (entersText(hold.need) && !ready.done && !this.#selections.has(ticket))
        this.#selections.set(ticket, rememberSelection(ready.element));
      const guard = await this.#manner(hold).arm(ready, {
        unchanged: () => this.#identity(ready) === identity,
        landed: () => this.#report({ type: "landed", ticket }),
        finished: () => {
          this.#report({ type: "landed", ticket, landing: guard.landing });
          this.release(ticket);
        },
      });
      this.#entries.set(ticket, { ready, identity, pinned: pinned !== undefined, guard, watchValue });
      if (patience.signal.aborted) this.release(ticket);
      const { field, done, to, byScript } = ready;
      return {
        point: hold.spot.point ?? toViewport(ready.element, ready.point),
        to: to && toViewport(to.element, to.point),
        frameOrigin: foreignOrigin(ready.receiver),
        ...{ element, field, done, byScript },
      };
    }, patience);
  }

  stage(ticket: string, { file, offset, data }: Chunk): void {
    const files = this.#stagedFor(ticket);
    if (offset !== new Blob(files[file]).size)
      throw new Refusal("file_attach_failed", "A part of a file came out of order, so none was attached.", {
        hint: "Try again.",
      });
    files[file] = [...(files[file] ?? []), new Blob([Uint8Array.fromBase64(data)])];
  }

  perform(ticket: string, input: Input): Promise<void> {
    const guard = this.#entries.get(ticket)?.guard;
    if (!guard) throw changed("The page lost track of the element.");
    return guard.perform(input);
  }

  async proceed(ticket: string): Promise<{ go: boolean }> {
    await nextTask();
    return { go: this.#entries.get(ticket)?.guard?.proceed() ?? false };
  }

  async settle(ticket: string, patience: Patience): Promise<Landing> {
    // A form is submitted, and a framework renders, in a task after the event.
    await nextTask();
    const { guard, watchValue } = this.#entries.get(ticket) ?? {};
    try {
      const landing = (await guard?.settle(patience)) ?? { arrival: "unseen" };
      if (landing.arrival === "landed" && !landing.leaving) watchValue?.(landing.field?.valueChanged === true);
      return landing;
    } catch (cause) {
      const restored = await guard?.rollBack();
      this.#selections.get(ticket)?.();
      if (restored !== false || !(cause instanceof Refusal)) throw cause;
      throw new Refusal(cause.failure.error, `${cause.message} What had arrived could not be taken back.`, {
        hint: "Read the field to see what it holds now.",
      });
    } finally {
      guard?.disarm();
      if (guard?.landing.arrival !== "missed") this.release(ticket);
    }
  }

  release(ticket: string): void {
    const entry = this.#entries.get(ticket);
    entry?.undoShowing?.(entry.guard === undefined);
    entry?.guard?.disarm();
    if (entry?.guard?.landing.arrival !== "landed") this.#selections.get(ticket)?.();
    this.#selections.delete(ticket);
    this.#entries.delete(ticket);
    this.#staged.delete(ticket);
  }

  releaseAll(): void {
    this.reversions.stop();
    for (const ticket of this.#entries.keys()) this.release(ticket);
  }

  /** Scrolling or focusing while another write's input is on its way could turn that input onto something else. */
  refuseWhileInFlight(except?: string): void {
    for (const [ticket, { guard }] of this.#entries) {
      if (ticket !== except && guard && performance.now() - guard.activeAt < inFlightMs) {
        throw new NotYet(new Refusal("timeout", "Another write to this tab did not finish in time."));
      }
    }
  }

  #manner({ ticket, spot, need }: Hold): Manner {
    const page = this.#page;
    switch (need.kind) {
      case "click":
        return need.checked === undefined ? clicking(page, spot, need) : checking(page, spot, need.checked);
      case "hover":
        return hovering(page, spot);
      case "wheel":
        return wheeling(page, spot);
      case "drag":
        return dragging(page, spot, need.to);
      case "field":
        return filling(page, spot, need.text);
      case "keys":
        return keying(page, spot, need);
      case "edit":
        return editing(page, spot, need.edit, () => this.#stagedFor(ticket));
    }
  }

  #stagedFor(ticket: string): Blob[][] {
    const files = this.#staged.get(ticket) ?? [];
    this.#staged.set(ticket, files);
    return files;
  }

  async #ready(hold: Hold, pinned: Entry | undefined, beforeScrolling?: (element: Element) => void): Promise<Ready> {
    const manner = this.#manner(hold);
    if (pinned) this.#checkUnchanged(pinned);
    const element = pinned && !manner.floats ? pinned.ready.element : manner.find();
    if (pinned && element !== pinned.ready.element)
      throw changed("The input would now go to another element than the approved one.");
    manner.check(element);
    const byPointer = hold.need.kind !== "keys" && hold.need.kind !== "edit" && !manner.floats;
    if (byPointer && isAnimated(element) && !(await staysStill(element))) throw this.#moving(element);
    this.refuseWhileInFlight(hold.ticket);
    if (manner.examine) await manner.examine(element);
    beforeScrolling?.(element);
    const ready = manner.reach(element);
    if (pinned && (ready.receiver !== pinned.ready.receiver || ready.to?.receiver !== pinned.ready.to?.receiver))
      throw changed("Another control is now where the approved one was.");
    if (pinned && this.#identity(ready) !== pinned.identity) throw notAsApproved();
    return ready;
  }

  #checkUnchanged({ ready, identity }: Entry): void {
    this.#page.secrets.refresh();
    if (![ready.element, ready.receiver, ready.to?.receiver ?? ready.element].every(isLive))
      throw changed("The approved element was taken off the page.");
    if (isVisible(ready.element) && this.#identity(ready) !== identity) throw notAsApproved();
  }

  #identity({ receiver, to }: Ready): string {
    return identityOf(this.#page, receiver) + (to ? identityOf(this.#page, to.receiver) : "");
  }

  #held({ spot, need }: Hold, element: Element, receiver: Element, other: Element | undefined): Held {
    return {
      element: viewOf(this.#page, receiver, spot),
      to: other && need.kind === "drag" ? viewOf(this.#page, other, need.to) : undefined,
      secret: this.#page.secrets.kindOf(element) !== undefined,
    };
  }

  #moving(element: Element): NotYet {
    return new NotYet(new Refusal("timeout", `${this.#page.mention(element)} does not stop moving.`));
  }
}

/** Text with a Tab or an Enter in it is left out: what those keys set off cannot be taken back. */
function entersText(need: Need): boolean {
  return need.kind === "field" || (need.kind === "keys" && (need.text ?? need.pastes) !== undefined);
}

function changed(message: string): Refusal {
  return new Refusal("target_changed", message);
}

function notAsApproved(): Refusal {
  return changed("The element, or the page's address, is no longer what was approved.");
}
