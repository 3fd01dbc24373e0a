import type { FieldKind } from "../../generated/protocol";
import { isRefusal, Refusal } from "../../shared/refusal";
import type { Held, Hold, Input, Landed, Landing, PageAim } from "../../shared/runtime-protocol";
import { isDisabled } from "../dom/fields";
import { isVisible, toViewport } from "../dom/geometry";
import { roleOf } from "../dom/roles";
import { closest, focusedIn, isFrame, isLive } from "../dom/tree";
import { Names, shorten } from "../names";
import { locatorOf, type Page } from "../page";
import { outline } from "../paint";
import { fieldAt } from "../read/getters";
import { rowTextOf } from "../rows";
import { NotYet, nextTask, type Patience, until } from "../until";
import { Guard } from "./guard";
import { isAnimated, type Reach, reach, receiverAt, rememberScroll, staysStill } from "./reach";
import { perform } from "./synthetic";
import { checkField, hasFocus, rawValue, readBack, selectContent, textFor } from "./typing";

/** An element that a write could act on now. */
interface Ready extends Reach {
  element: Element;
  field?: FieldKind;
  identity: string;
}

interface Entry extends Ready {
  /** The user has seen this element, so no other may take its place. */
  pinned: boolean;
  undoShowing?: (denied: boolean) => void;
  guard?: Guard;
  typing?: { text: string; before: string };
}

/** The worker sends input within this time of aiming, or aims again. */
const inFlightMs = 1000;

/** The elements that tickets are bound to. */
export class Holds {
  readonly #entries = new Map<string, Entry>();
  readonly #page: Page;
  readonly #report: (news: Landed) => void;

  constructor(page: Page, report: (news: Landed) => void) {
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
    const erase = outline(ready.receiver);
    const undoShowing = (denied: boolean): void => {
      erase();
      if (denied) scroll?.restore();
    };
    this.#entries.set(hold.ticket, { ...ready, pinned: true, undoShowing });
    const { receiver, field } = ready;
    const { role, name } = this.#page.identify(receiver);
    const row = shorten(this.#page.secrets.scrubber.text(rowTextOf(receiver)), 200);
    return {
      element: {
        role,
        name,
        locator: locatorOf(hold.target),
        href: hrefOf(receiver),
        row: row === name ? "" : row,
        frameOrigin: foreignOrigin(receiver),
      },
      secret: this.#page.secrets.kindOf(ready.element) !== undefined,
      field,
    };
  }

  aim(hold: Hold, patience: Patience): Promise<PageAim> {
    const earlier = this.#entries.get(hold.ticket);
    earlier?.undoShowing?.(false);
    earlier?.guard?.disarm();
    const pinned = earlier?.pinned ? earlier : undefined;
    return until(async () => {
      // Input that missed says that the element moves, whether or not an animation shows it.
      if (earlier?.guard && isLive(earlier.element) && !(await staysStill(earlier.element)))
        throw this.#moving(earlier.element);
      const entry: Entry = { ...(await this.#ready(hold, pinned)), pinned: pinned !== undefined };
      const { element, field, point, receiver } = entry;
      if (hold.need.kind === "field" && field) {
        entry.typing = { text: textFor(field, hold.need.text), before: rawValue(this.#page, element) };
        await this.#focus(element, field);
      }
      patience.signal.throwIfAborted();
      entry.guard = new Guard({
        element,
        point: field ? undefined : point,
        text: entry.typing?.text,
        onTarget: () => this.#onTarget(entry),
        landed: () => this.#report({ type: "landed", ticket: hold.ticket }),
        finished: () => this.#report({ type: "landed", ticket: hold.ticket, landing: this.#conclude(hold.ticket) }),
      });
      this.#entries.set(hold.ticket, entry);
      return { point: toViewport(element, point), element: this.#page.identify(receiver), field };
    }, patience);
  }

  perform(ticket: string, input: Input): void {
    const entry = this.#entries.get(ticket);
    if (!entry?.guard) throw changed("The page lost track of the element.");
    if (isFrame(entry.receiver)) {
      throw new Refusal("frame_not_accessible", "Without the debugger, input cannot be sent into a frame.");
    }
    if (input.primitive === "edit") {
      if (!this.#onTarget(entry)) throw changed("The field changed before its value was set.");
      entry.guard.confirm();
    }
    entry.guard.performing = true;
    try {
      perform(input, entry.element, entry.point);
    } finally {
      entry.guard.performing = false;
    }
  }

  async settle(ticket: string): Promise<Landing> {
    // A form is submitted, and a framework renders, in a task after the event.
    await nextTask();
    return this.#conclude(ticket);
  }

  #conclude(ticket: string): Landing {
    const entry = this.#entries.get(ticket);
    if (!entry?.guard) return { arrival: "unseen" };
    const { guard, element, typing } = entry;
    // Events in a frame never reach this document, but a press there takes the focus.
    if (isFrame(entry.receiver) && focusedIn(element.ownerDocument) === entry.receiver) guard.confirm();
    guard.disarm();
    const { landing } = guard;
    if (landing.arrival === "missed") return landing;
    this.#entries.delete(ticket);
    if (!typing || landing.arrival !== "landed") return landing;
    if (!isLive(element)) return { ...landing, warning: "The page removed the field, so it could not be read back." };
    return { ...landing, field: readBack(this.#page, element, typing.text, typing.before) };
  }

  release(ticket: string): void {
    const entry = this.#entries.get(ticket);
    entry?.undoShowing?.(entry.guard === undefined);
    entry?.guard?.disarm();
    this.#entries.delete(ticket);
  }

  releaseAll(): void {
    for (const ticket of this.#entries.keys()) this.release(ticket);
  }

  /** Scrolling or focusing while another write's input is on its way could turn that input onto something else. */
  refuseWhileInFlight(except?: string): void {
    for (const [ticket, { guard }] of this.#entries) {
      if (ticket !== except && guard && performance.now() - guard.armedAt < inFlightMs) {
        throw new NotYet(new Refusal("timeout", "Another write to this tab did not finish in time."));
      }
    }
  }

  async #ready(hold: Hold, pinned: Entry | undefined, beforeScrolling?: (element: Element) => void): Promise<Ready> {
    const page = this.#page;
    const element = pinned ? this.#unchanged(pinned) : this.#find(hold);
    const field = hold.need.kind === "field" ? checkField(page, element, hold.need.text) : undefined;
    if (!isVisible(element)) {
      throw new NotYet(new Refusal("element_not_found", `${locatorOf(hold.target)} is on the page, but not visible.`));
    }
    if (isAnimated(element) && !(await staysStill(element))) throw this.#moving(element);
    this.refuseWhileInFlight(hold.ticket);
    const refuseDisabled = (control: Element): void => {
      if (isDisabled(control))
        throw new NotYet(new Refusal("element_disabled", `${page.mention(control)} is disabled.`));
    };
    refuseDisabled(element);
    beforeScrolling?.(element);
    const { point, receiver } = reach(page, element);
    const ready = { element, field, point, receiver: field ? element : receiver };
    refuseDisabled(fieldAt(ready.receiver));
    if (pinned && ready.receiver !== pinned.receiver)
      throw changed("Another control is now where the approved one was.");
    const identity = this.#identity(ready.receiver);
    if (pinned && identity !== pinned.identity) throw changed("The element is no longer what was approved.");
    return { ...ready, identity };
  }

  #find({ target, need }: Hold): Element {
    try {
      const element = this.#page.one(target);
      return need.kind === "field" ? fieldAt(element) : element;
    } catch (cause) {
      throw isRefusal(cause, "element_not_found") ? new NotYet(cause) : cause;
    }
  }

  #unchanged({ element, receiver, identity }: Entry): Element {
    this.#page.secrets.refresh();
    if (!isLive(element) || !isLive(receiver)) throw changed("The approved element was taken off the page.");
    if (isVisible(element) && this.#identity(receiver) !== identity)
      throw changed("The element is no longer what was approved.");
    return element;
  }

  /** All that the user was shown of the element, and where it would send them. */
  #identity(element: Element): string {
    const { type, form } = element as HTMLInputElement;
    const destination = [
      hrefOf(element),
      element.getAttribute("formaction"),
      form?.getAttribute?.("action"),
      element.getAttribute("src"),
    ];
    return JSON.stringify([
      roleOf(element),
      new Names(this.#page.secrets).of(element),
      rowTextOf(element),
      type,
      destination,
    ]);
  }

  #onTarget({ element, receiver, field, point, identity }: Entry): boolean {
    if (!isLive(element) || isDisabled(receiver)) return false;
    // Focusing a field often changes what is around it, and it has been checked up to that moment.
    if (field) return hasFocus(element);
    return receiverAt(element, point) === receiver && this.#identity(receiver) === identity;
  }

  async #focus(element: Element, field: FieldKind): Promise<void> {
    selectContent(element);
    // An editor learns of the selection from an event, and may set its own on focus.
    if (field === "lines" && element.localName !== "textarea") {
      await nextTask();
      selectContent(element);
      await nextTask();
    }
    if (!hasFocus(element))
      throw new NotYet(new Refusal("action_failed", `${this.#page.mention(element)} does not keep the focus.`));
  }

  #moving(element: Element): NotYet {
    return new NotYet(new Refusal("timeout", `${this.#page.mention(element)} does not stop moving.`));
  }
}

function changed(message: string): Refusal {
  return new Refusal("target_changed", message);
}

function hrefOf(element: Element): string | undefined {
  const href = closest(element, (candidate) => candidate.matches("a[href]"))?.getAttribute("href");
  return href == null ? undefined : (URL.parse(href, element.baseURI)?.href ?? href);
}

function foreignOrigin(element: Element): string | undefined {
  return isFrame(element) && !element.contentDocument ? (URL.parse(element.src)?.origin ?? "null") : undefined;
}
