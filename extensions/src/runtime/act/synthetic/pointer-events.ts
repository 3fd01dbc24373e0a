import type { Point } from "../../../generated/protocol";
import type { PointerStep } from "../../../shared/input";
import { closest, windowOf } from "../../dom/tree";
import { scrollersAround } from "../reach";
import { bubbling, fire, modifiersOf } from "./events";

/** A step of the pointer, and what is under it. The point is in the viewport of that element's document. */
export interface PointerHit {
  element: Element;
  point: Point;
  step: PointerStep;
}

const buttonNames = ["left", "middle", "right"];
const buttonBits = [1, 4, 2];

export function mouseInit({ element, point, step }: PointerHit): MouseEventInit {
  const view = windowOf(element);
  const button = buttonNames.indexOf(step.button);
  return {
    ...bubbling,
    ...modifiersOf(step.modifiers),
    view,
    clientX: point.x,
    clientY: point.y,
    screenX: view.screenX + step.x,
    screenY: view.screenY + step.y,
    button: step.action === "move" ? 0 : Math.max(button, 0),
    buttons: step.action === "release" ? 0 : (buttonBits[button] ?? 0),
  };
}

/** The id of the browser's own mouse. With any other, a page's setPointerCapture throws. */
const mouseId = ((): number => {
  try {
    document.createElement("div").releasePointerCapture(1);
    return 1;
  } catch {
    return 0;
  }
})();

/** Fires a pointer or mouse event, and returns false if its default action is not to follow. */
export async function firePointer(
  type: string,
  target: Element,
  pointerHit: PointerHit,
  more: PointerEventInit = {},
): Promise<boolean> {
  const view = windowOf(target);
  const { step } = pointerHit;
  const init = mouseInit(pointerHit);
  const isPointer = type.includes("pointer");
  const ofButton = /(down|up|click|contextmenu)$/.test(type);
  if (ofButton && !isPointer && closest(target, (each) => each.matches(":disabled:not(fieldset)"))) return false;
  const detail = ofButton && !isPointer && type !== "contextmenu" ? step.clicks : 0;
  if (/^(mouse|dblclick)/.test(type)) return fire(target, new view.MouseEvent(type, { ...init, detail, ...more }));
  return fire(
    target,
    new view.PointerEvent(type, {
      ...init,
      detail,
      button: ofButton ? init.button : -1,
      pointerId: mouseId,
      pointerType: "mouse",
      isPrimary: isPointer,
      pressure: init.buttons ? 0.5 : 0,
      ...more,
    }),
  );
}

/** The events of the pointer passing from one element to another. */
export async function cross(
  family: "pointer" | "mouse",
  from: Element | undefined,
  to: Element | undefined,
  pointerHit: PointerHit,
): Promise<void> {
  if (from === to) return;
  const [left, entered] = [from, to].map((end) => new Set(end && scrollersAround(end))) as [Set<Element>, Set<Element>];
  const related = (end: Element, other: Element | undefined): PointerEventInit => ({
    relatedTarget: other?.ownerDocument === end.ownerDocument ? other : null,
  });
  const quiet = { bubbles: false, cancelable: false, composed: false };
  if (from) await firePointer(`${family}out`, from, pointerHit, related(from, to));
  for (const each of left.difference(entered))
    await firePointer(`${family}leave`, each, pointerHit, { ...quiet, ...related(each, to) });
  if (to) await firePointer(`${family}over`, to, pointerHit, related(to, from));
  for (const each of [...entered.difference(left)].reverse())
    await firePointer(`${family}enter`, each, pointerHit, { ...quiet, ...related(each, from) });
}
