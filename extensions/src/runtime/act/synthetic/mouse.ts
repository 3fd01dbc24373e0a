import type { PointerStep } from "../../../shared/input";
import { isTextControl } from "../../dom/fields";
import { innermostAt } from "../../dom/geometry";
import { closest, isLive, isText, lineage, windowOf, within } from "../../dom/tree";
import { warnOfActivation } from "./activation";
import { hasSelectedText } from "./caret";
import { dismissDialogAt, dismissOutside } from "./dismissal";
import { DragAndDrop } from "./drag-and-drop";
import { fire, type Warn } from "./events";
import { type Contact, cross, firePointer, mouseInit } from "./pointer-events";
import type { Gesture } from "./pointer-selection";
import { pressOn } from "./press";
import { scrollFrom } from "./scrolling";

/** A button that is down. */
interface Press {
  start: Contact;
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
    const contact = { ...hit, step };
    if (step.button === "") this.abandon();
    if (step.action === "move") return this.#move(contact);
    if (step.action === "release") return this.#release(contact, warn);
    await this.#arrive(contact);
    return step.action === "press" ? this.#down(contact, warn) : wheel(contact);
  }

  /** Returns the element that pointer events go to. */
  async #arrive(contact: Contact): Promise<Element> {
    const captor = this.#press?.captor;
    const target = captor && isLive(captor) ? captor : contact.element;
    await this.#cross("pointer", target, contact);
    await this.#cross("mouse", contact.element, contact);
    return target;
  }

  async #cross(family: "pointer" | "mouse", to: Element | undefined, contact: Contact): Promise<void> {
    const from = this.#over[family];
    this.#over[family] = to;
    await cross(family, from && isLive(from) ? from : undefined, to, contact);
  }

  async #down(contact: Contact, warn: Warn): Promise<void> {
    const { element, step } = contact;
    const mouseEvents = await firePointer("pointerdown", element, contact);
    const target = isLive(element) ? element : (innermostAt(document, step)?.element ?? element);
    const allowed = mouseEvents && (await firePointer("mousedown", target, contact));
    const gesture = allowed ? await pressOn({ ...contact, element: target }) : undefined;
    this.#press = { start: contact, mouseEvents, mayDrag: allowed && step.button === "left", gesture };
    if (step.button === "right" && (await firePointer("contextmenu", target, contact)))
      warn("The page got the right click, but input from script does not open the browser's own menu.");
  }

  async #move(contact: Contact): Promise<void> {
    const press = this.#press;
    if (press?.drag) return press.drag.moveTo(contact);
    if (press && !press.moved) Object.assign(press, { moved: true, captor: likelyCaptor(press.start.element) });
    await firePointer("pointermove", await this.#arrive(contact), contact);
    if (press?.mouseEvents !== false) await firePointer("mousemove", contact.element, contact);
    if (!press) return;
    const { start } = press;
    if (press.mayDrag && Math.hypot(contact.step.x - start.step.x, contact.step.y - start.step.y) >= dragThreshold) {
      press.mayDrag = false;
      press.drag = press.gesture?.finish ? undefined : await DragAndDrop.start(start);
    }
    if (!press.drag) return press.gesture?.moveTo(contact);
    await firePointer("pointercancel", contact.element, contact, { cancelable: false });
    await this.#cross("pointer", undefined, contact);
    await press.drag.moveTo(contact);
  }

  async #release(contact: Contact, warn: Warn): Promise<void> {
    const press = this.#press;
    if (!press) return;
    if (press.drag) {
      this.abandon();
      return press.drag.drop(contact);
    }
    const { element, step } = contact;
    const pressed = press.start.element;
    const target = await this.#arrive(contact);
    this.abandon();
    dismissOutside(pressed, element);
    if (pressed === element) dismissDialogAt(element, contact.point.x, contact.point.y);
    await firePointer("pointerup", target, contact);
    if (press.mouseEvents) await firePointer("mouseup", element, contact);
    await press.gesture?.finish?.();
    const leftBehind = press.moved && !press.captor && !press.gesture?.finish && !within(pressed, element);
    if (leftBehind && !selectedTextOf(pressed))
      warn("Input from script cannot be captured. If the page relies on pointer capture, it missed part of the drag.");
    const around = new Set(lineage(isLive(pressed) ? pressed : null));
    const clicked = closest(press.gesture?.finish ? pressed : target, (each) => around.has(each));
    if (!clicked) return;
    const allowed = await firePointer(step.button === "left" ? "click" : "auxclick", clicked, contact);
    if (allowed && step.button !== "right") warnOfActivation(clicked, mouseInit(contact), warn);
    if (step.button === "left" && step.clicks === 2) await firePointer("dblclick", clicked, contact);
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

async function wheel(contact: Contact): Promise<void> {
  const { element, step } = contact;
  const { x, y } = step.by ?? { x: 0, y: 0 };
  const init = { ...mouseInit(contact), deltaX: x, deltaY: y };
  // With Ctrl the wheel zooms.
  if ((await fire(element, new (windowOf(element).WheelEvent)("wheel", init))) && !init.ctrlKey)
    scrollFrom(element, () => ({ x, y }));
}
