import type { PointerStep } from "../../../shared/input";
import { innermostAt } from "../../dom/geometry";
import { closest, isLive, lineage, shadowOf, within } from "../../dom/tree";
import { warnOfActivation } from "./activation";
import { dismissDialogAt, dismissOutside } from "./dismissal";
import { DragAndDrop } from "./drag-and-drop";
import { fire, type Warn, wheelEvent } from "./events";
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
  gesture?: Gesture;
  drag?: DragAndDrop;
}

const dragThreshold = 4;

export class Mouse {
  readonly #over: { pointer?: Element; mouse?: Element } = {};
  #press: Press | undefined;
  /** What has asked for the pointer, and what has been told that it has it. */
  readonly #captor: { wanted?: Element; told?: Element } = {};

  get over(): Element | undefined {
    return this.#over.mouse;
  }

  get isDragging(): boolean {
    return this.#press?.moved === true;
  }

  abandon(): void {
    this.#press = this.#captor.wanted = undefined;
  }

  capture(element: Element | undefined): void {
    this.#captor.wanted = element;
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
    const target = (await this.#settleCapture(pointerHit)) ?? pointerHit.element;
    await this.#cross("pointer", target, pointerHit);
    await this.#cross("mouse", target, pointerHit);
    return target;
  }

  async #settleCapture(pointerHit: PointerHit): Promise<Element | undefined> {
    const { wanted, told } = this.#captor;
    // A captor in a closed shadow root is reported as its host.
    const pressed = this.#press?.start.element;
    const inner =
      wanted && pressed && !wanted.shadowRoot && shadowOf(wanted) && within(wanted, pressed) ? pressed : wanted;
    const now = inner && isLive(inner) ? inner : undefined;
    this.#captor.told = now;
    if (told && told !== now) await firePointer("lostpointercapture", told, pointerHit, { cancelable: false });
    if (now && told !== now) await firePointer("gotpointercapture", now, pointerHit, { cancelable: false });
    return now;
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
    if (press) press.moved = true;
    const target = await this.#arrive(pointerHit);
    await firePointer("pointermove", target, pointerHit);
    if (press?.mouseEvents !== false) await firePointer("mousemove", target, pointerHit);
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
    if (press.mouseEvents) await firePointer("mouseup", target, pointerHit);
    this.capture(undefined);
    await this.#settleCapture(pointerHit);
    await press.gesture?.finish?.();
    const around = new Set(lineage(isLive(pressed) ? pressed : null));
    const clicked = closest(press.gesture?.finish ? pressed : target, (each) => around.has(each));
    if (!clicked) return;
    const allowed = await firePointer(step.button === "left" ? "click" : "auxclick", clicked, pointerHit);
    if (allowed && step.button !== "right") warnOfActivation(clicked, warn);
    if (step.button === "left" && step.clicks === 2) await firePointer("dblclick", clicked, pointerHit);
  }
}

async function wheel(pointerHit: PointerHit): Promise<void> {
  const { element, step } = pointerHit;
  const { x, y } = step.by ?? { x: 0, y: 0 };
  const init = { ...mouseInit(pointerHit), deltaX: x, deltaY: y };
  // With Ctrl the wheel zooms.
  if ((await fire(element, wheelEvent(element, init))) && !init.ctrlKey) scrollFrom(element, () => ({ x, y }));
}
