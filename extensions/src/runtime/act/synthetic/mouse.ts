import type { PointerStep } from "../../../shared/input";
import { isTextControl } from "../../dom/fields";
import { innermostAt } from "../../dom/geometry";
import { closest, isLive, isText, lineage, windowOf, within } from "../../dom/tree";
import { warnOfActivation } from "./activation";
import { hasSelectedText } from "./caret";
import { dismissDialogAt, dismissOutside } from "./dismissal";
import { DragAndDrop } from "./drag-and-drop";
import { fire, type Warn } from "./events";
import { cross, firePointer, mouseInit, type PointerHit } from "./pointer-events";
import type { Gesture } from "./pointer-selection";
import { pressOn } from "./press";
import { scrollFrom } from "./scrolling";

/** A button that is down. */
interface Press {
  start: PointerHit;
  /** Cancelling pointerdown holds back the mouse events until the release. */
  mouseEvents: boolean;
  /** Cancelling mousedown keeps a drag from starting. */
  mayDrag: boolean;
  moved?: boolean;
  captor?: Element;
  gesture?: Gesture;
  drag?: DragAndDrop;
}

const dragThreshold = 4;

export class Mouse {
  readonly #over: { pointer?: Element; mouse?: Element } = {};
  #press: Press | undefined;

  get isDragging(): boolean {
    return this.#press?.moved === true;
  }

  abandon(): void {
    this.#press = undefined;
  }

  async take(step: PointerStep, warn: Warn): Promise<void> {
    const hit = innermostAt(document, step);
    if (!hit) return;
    const pointerHit = { ...hit, step };
    if (step.button === "") this.abandon();
    if (step.action === "move") return this.#move(pointerHit);
    if (step.action === "release") return this.#release(pointerHit, warn);
    await this.#arrive(pointerHit);
    return step.action === "press" ? this.#down(pointerHit, warn) : wheel(pointerHit);
  }

  /** Returns the element that pointer events go to. */
  async #arrive(pointerHit: PointerHit): Promise<Element> {
    const captor = this.#press?.captor;
    const target = captor && isLive(captor) ? captor : pointerHit.element;
    await this.#cross("pointer", target, pointerHit);
    await this.#cross("mouse", pointerHit.element, pointerHit);
    return target;
  }

  async #cross(family: "pointer" | "mouse", to: Element | undefined, pointerHit: PointerHit): Promise<void> {
    const from = this.#over[family];
    this.#over[family] = to;
    await cross(family, from && isLive(from) ? from : undefined, to, pointerHit);
  }

  async #down(pointerHit: PointerHit, warn: Warn): Promise<void> {
    const { element, step } = pointerHit;
    const mouseEvents = await firePointer("pointerdown", element, pointerHit);
    const target = isLive(element) ? element : (innermostAt(document, step)?.element ?? element);
    const allowed = mouseEvents && (await firePointer("mousedown", target, pointerHit));
    const gesture = allowed ? await pressOn({ ...pointerHit, element: target }) : undefined;
    this.#press = { start: pointerHit, mouseEvents, mayDrag: allowed && step.button === "left", gesture };
    if (step.button === "right" && (await firePointer("contextmenu", target, pointerHit)))
      warn("The page got the right click, but input from script does not open the browser's own menu.");
  }

  async #move(pointerHit: PointerHit): Promise<void> {
    const press = this.#press;
    if (press?.drag) return press.drag.moveTo(pointerHit);
    if (press && !press.moved) Object.assign(press, { moved: true, captor: likelyCaptor(press.start.element) });
    await firePointer("pointermove", await this.#arrive(pointerHit), pointerHit);
    if (press?.mouseEvents !== false) await firePointer("mousemove", pointerHit.element, pointerHit);
    if (!press) return;
    const { start } = press;
    if (
      press.mayDrag &&
      Math.hypot(pointerHit.step.x - start.step.x, pointerHit.step.y - start.step.y) >= dragThreshold
    ) {
      press.mayDrag = false;
      press.drag = press.gesture?.finish ? undefined : await DragAndDrop.start(start);
    }
    if (!press.drag) return press.gesture?.moveTo(pointerHit);
    await firePointer("pointercancel", pointerHit.element, pointerHit, { cancelable: false });
    await this.#cross("pointer", undefined, pointerHit);
    await press.drag.moveTo(pointerHit);
  }

  async #release(pointerHit: PointerHit, warn: Warn): Promise<void> {
    const press = this.#press;
    if (!press) return;
    if (press.drag) {
      this.abandon();
      return press.drag.drop(pointerHit);
    }
    const { element, step } = pointerHit;
    const pressed = press.start.element;
    const target = await this.#arrive(pointerHit);
    this.abandon();
    dismissOutside(pressed, element);
    if (pressed === element) dismissDialogAt(element, pointerHit.point.x, pointerHit.point.y);
    await firePointer("pointerup", target, pointerHit);
    if (press.mouseEvents) await firePointer("mouseup", element, pointerHit);
    await press.gesture?.finish?.();
    const leftBehind = press.moved && !press.captor && !press.gesture?.finish && !within(pressed, element);
    if (leftBehind && !selectedTextOf(pressed))
      warn("Input from script cannot be captured. If the page relies on pointer capture, it missed part of the drag.");
    const around = new Set(lineage(isLive(pressed) ? pressed : null));
    const clicked = closest(press.gesture?.finish ? pressed : target, (each) => around.has(each));
    if (!clicked) return;
    const allowed = await firePointer(step.button === "left" ? "click" : "auxclick", clicked, pointerHit);
    if (allowed && step.button !== "right") warnOfActivation(clicked, mouseInit(pointerHit), warn);
    if (step.button === "left" && step.clicks === 2) await firePointer("dblclick", clicked, pointerHit);
  }
}

/**
 * A browser ignores setPointerCapture while its own mouse is up, and a content script cannot see the call. So a drag's
 * pointer events stay with an element that is styled as a handle, as they would for a finger.
 */
function likelyCaptor(pressed: Element): Element | undefined {
  const isHandle = (element: Element): boolean => {
    const { touchAction, cursor } = windowOf(element).getComputedStyle(element);
    return touchAction === "none" || /grab|move|resize/.test(cursor) || element.matches("[role=slider]");
  };
  const floats = /absolute|fixed/.test(windowOf(pressed).getComputedStyle(pressed).position);
  return floats || closest(pressed, isHandle) ? pressed : undefined;
}

function selectedTextOf(pressed: Element): boolean {
  const hasText = [...pressed.childNodes].some((node) => isText(node) && node.data.trim() !== "");
  return isTextControl(pressed) || (hasText && hasSelectedText(pressed));
}

async function wheel(pointerHit: PointerHit): Promise<void> {
  const { element, step } = pointerHit;
  const { x, y } = step.by ?? { x: 0, y: 0 };
  const init = { ...mouseInit(pointerHit), deltaX: x, deltaY: y };
  // With Ctrl the wheel zooms.
  if ((await fire(element, new (windowOf(element).WheelEvent)("wheel", init))) && !init.ctrlKey)
    scrollFrom(element, () => ({ x, y }));
}
