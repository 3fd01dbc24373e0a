import type { Point } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { InputOutcome, TargetOrPoint } from "../../shared/runtime-protocol";
import { loadTimingOf } from "../dom/load-timing";
import { isElement, isForeignFrame, windowOf, within } from "../dom/tree";
import type { Page } from "../page";
import { NotYet, nextFrame } from "../until";
import { type Action, elementOf, requireEnabled, requireVisible } from "./action";
import { Guard, type Hooks, type Place, type Ready } from "./guard";
import { isAt, placeOf, pressEvents, stillAt } from "./pointing";
import { inView } from "./reach";

/** With its debugging bar shown, Chrome resizes the page some 150 ms after a load. Libraries cancel a drag at a resize. */
const afterLoadMs = 400;

export function dragging(page: Page, from: TargetOrPoint, to: TargetOrPoint): Action {
  const visible = (target: TargetOrPoint, element: Element): Place | undefined => {
    if (target.point) return placeOf(page, target, element);
    const found = inView(element);
    return found && { element, ...found };
  };
  const findOther = (): Element => elementOf(page, to);
  return {
    floats: from.point !== undefined,
    find: () => elementOf(page, from),
    findOther,
    check(element) {
      if (page.secrets.kindOf(element))
        throw new Refusal("secret_field", "Nothing can be dragged out of a secret field.");
      if (!from.point) requireVisible(element);
      if (!to.point) requireVisible(findOther());
      requireEnabled(page, element);
    },
    async examine() {
      const left = (loadTimingOf(document)?.loadEventEnd ?? 0) + afterLoadMs - performance.now();
      if (left > 0 && !document.hidden) await new Promise((resume) => setTimeout(resume, left));
    },
    reach(element) {
      const other = findOther();
      const both = (): Ready | undefined => {
        const [start, end] = [visible(from, element), visible(to, other)];
        return start && end && { ...start, to: end };
      };
      let ready = both();
      // Scrolling would put something else at a point that was given.
      for (const end of from.point || to.point ? [] : [other, element]) {
        if (ready) break;
        end.scrollIntoView({ block: end === other ? "center" : "nearest", inline: "nearest", behavior: "instant" });
        ready = both();
      }
      if (!ready)
        throw new NotYet(
          new Refusal("element_obscured", "The two ends of the drag are not both in view and uncovered."),
        );
      if ([ready.receiver, other].some(isForeignFrame))
        throw new Refusal("frame_not_accessible", "A drag cannot begin or end in a frame of another origin.", {
          hint: "Use --frame for a drag within one.",
        });
      return ready;
    },
    arm: (ready, hooks) => new DragGuard(page, ready, hooks, to.point === undefined),
  };
}

class DragGuard extends Guard {
  #start: Event | undefined;
  #dropped = false;
  #reacted = false;
  #astray = false;
  #held = false;
  #resized = false;
  readonly #changes = new MutationObserver(() => (this.#reacted = true));

  constructor(page: Page, ready: Ready, hooks: Hooks, toElement: boolean) {
    super(page, ready, hooks);
    const { element, receiver, point, to = ready } = ready;
    this.listen(pressEvents, (event) => {
      if (this.arrival === "unseen" && isAt(event, point))
        this.decide(stillAt(ready) && stillAt(to) && !page.secrets.kindOf(receiver) && hooks.unchanged());
      if (this.arrival === "missed") this.stop(event);
    });
    this.listen(["dragstart"], (event) => (this.#start = event));
    this.listen(["drop"], (event) => this.#drop(event, to.element), windowOf(to.element));
    this.listen(["pointerup"], () => (this.#astray = toElement && this.#destinationMoved()), windowOf(to.element));
    this.listen(["pointerdown", "pointerup"], ({ type }) => (this.#held = type === "pointerdown"));
    this.listen(["resize"], ({ eventPhase }) => (this.#resized ||= this.#held && eventPhase === Event.AT_TARGET));
    this.listen(["input", "scroll"], () => (this.#reacted = true));
    for (const scope of [element.ownerDocument, element.getRootNode()])
      this.#changes.observe(scope, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  override disarm(): void {
    super.disarm();
    this.#changes.disconnect();
  }

  /** A list that makes way puts the dragged element, or itself, under the pointer. Anything else is another target. */
  #drop(event: Event, wanted: Element): void {
    const hit = event.composedPath().find((node) => isElement(node as Node)) as Element;
    this.#dropped = within(wanted, hit) || within(hit, wanted) || within(this.ready.element, hit);
    if (this.#dropped) return;
    this.stop(event);
    this.failure = new Refusal(
      "target_changed",
      `The page moved during the drag, and the drop would have been on ${this.page.mention(hit)}, so it was stopped.`,
    );
  }

  /** A drag that the page makes of pointer events has no drop to stop. */
  #destinationMoved(): boolean {
    const { element, to } = this.ready;
    return to !== undefined && to.element.parentNode !== element.parentNode && !covers(to.element, to.point);
  }

  protected async verify(): Promise<Partial<InputOutcome>> {
    await nextFrame();
    const native = this.#start !== undefined && !this.#start.defaultPrevented;
    if (native && !this.#dropped)
      throw new Refusal("action_failed", "The element was dragged, but the place where it was let go takes no drop.");
    if (!native && this.#astray)
      return { warning: "The destination had moved when the pointer let go. Check where the element ended up." };
    if (!native && this.#resized)
      return { warning: "The window changed size during the drag, and some pages then cancel it. Check the page." };
    const { element } = this.ready;
    const unseen = element.localName === "canvas" || windowOf(element).getSelection()?.type === "Range";
    return native || this.#reacted || unseen
      ? {}
      : { warning: "The pointer made the drag, but nothing on the page changed." };
  }
}

function covers(element: Element, { x, y }: Point): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return left <= x && x <= right && top <= y && y <= bottom;
}
