import type { Point } from "../../generated/protocol";
import { isRefusal, Refusal } from "../../shared/refusal";
import type { TargetOrPoint } from "../../shared/runtime-protocol";
import { surfaceOf } from "../dom/code-editors";
import { isDisabled } from "../dom/fields";
import { innermostAt, isVisible } from "../dom/geometry";
import { innermostFocus } from "../dom/tree";
import type { Page } from "../page";
import { NotYet } from "../until";
import type { Guard, Hooks, Ready } from "./guard";

/** One kind of write: what it needs of its element, and how its input is watched. A check that may pass later throws NotYet. */
export interface Action {
  /** The element is whatever has the focus or is at a point, so it is looked for again after an approval. */
  floats: boolean;
  find(): Element;
  /** Where a drag would end. */
  findOther?(): Element;
  /** Changes nothing. */
  check(element: Element): void;
  /** A check that takes time, and may scroll there and back. */
  examine?(element: Element): Promise<void>;
  /** May scroll. */
  reach(element: Element): Ready;
  /** May move the focus. */
  arm(ready: Ready, hooks: Hooks): Guard | Promise<Guard>;
}

export function namesElement({ selector, ref }: TargetOrPoint): boolean {
  return selector !== undefined || ref !== undefined;
}

export function elementOf(page: Page, target: TargetOrPoint): Element {
  if (target.point) return atPoint(page, target.point).element;
  try {
    return page.one(target);
  } catch (cause) {
    throw isRefusal(cause, "element_not_found") ? new NotYet(cause) : cause;
  }
}

export function atPoint(page: Page, point: Point): { element: Element; point: Point } {
  page.secrets.scan();
  const found = innermostAt(document, point);
  if (found) return found;
  throw new Refusal(
    "invalid_argument",
    `The point is outside the viewport, which is ${innerWidth} by ${innerHeight}.`,
    {
      hint: "Scroll first. Coordinates are those of the viewport, not of the document.",
    },
  );
}

/** Where keys go. If a frame is named, that has to be in it. */
export function focusOf(page: Page, target: TargetOrPoint): Element {
  page.secrets.scan();
  const focused = innermostFocus(document);
  const named = page.documentOf(target);
  if (innermostFocus(named) === focused) return focused;
  throw focusElsewhere();
}

export function focusElsewhere(): Refusal {
  return new Refusal("action_failed", "The focus is not in that frame.", {
    hint: "Use `abg focus` with --frame first.",
  });
}

/** For a write that sends nothing to a point. */
export function inPlace(element: Element): Ready {
  return { element, receiver: element, point: { x: 0, y: 0 } };
}

export function requireVisible(element: Element): void {
  if (!isVisible(surfaceOf(element)))
    throw new NotYet(new Refusal("element_not_found", "The element is on the page, but not visible."));
}

export function requireEnabled(page: Page, control: Element): void {
  if (isDisabled(control)) throw new NotYet(new Refusal("element_disabled", `${page.mention(control)} is disabled.`));
}
