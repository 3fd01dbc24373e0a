// Input from script, for a browser or a tab that has no trusted input.
import { type KeyStep, modifierBits, type Point, type PointerStep } from "../../generated/protocol";
import type { Input } from "../../shared/runtime-protocol";
import { elementAt } from "../dom/geometry";
import { closest, focusedIn, is, windowOf } from "../dom/tree";

export function perform(input: Input, element: Element, point: Point): void {
  if (input.primitive === "pointer") for (const step of input.steps) pointer(step, element.ownerDocument, point);
  else if (input.primitive === "keyboard") for (const step of input.steps) key(step, element.ownerDocument);
  else if (is(element, "input")) setValue(element, input.edit.value);
}

function eventInit(modifiers: number): EventModifierInit {
  const held = (name: keyof typeof modifierBits): boolean => (modifiers & modifierBits[name]) !== 0;
  return {
    bubbles: true,
    cancelable: true,
    composed: true,
    altKey: held("alt"),
    ctrlKey: held("ctrl"),
    metaKey: held("meta"),
    shiftKey: held("shift"),
  };
}

function pointer(step: PointerStep, root: Document, point: Point): void {
  const target = elementAt(root, point);
  if (!target) return;
  const view = windowOf(target);
  const button = Math.max(0, ["left", "middle", "right"].indexOf(step.button));
  const init = { ...eventInit(step.modifiers), view, clientX: point.x, clientY: point.y, button, detail: step.clicks };
  const buttons = step.action === "press" ? [1, 4, 2][button] : 0;
  const fire = (type: string): boolean => {
    const Kind = type.startsWith("mouse") ? view.MouseEvent : view.PointerEvent;
    return target.dispatchEvent(
      new Kind(type, { ...init, buttons, pointerType: "mouse", isPrimary: true, pointerId: 1 }),
    );
  };
  if (step.action === "move") {
    for (const type of ["pointerover", "mouseover", "pointermove", "mousemove"]) fire(type);
  } else if (step.action === "press") {
    fire("pointerdown");
    if (fire("mousedown"))
      (closest(target, (element) => (element as HTMLElement).tabIndex >= 0) as HTMLElement | undefined)?.focus();
    if (button === 2) fire("contextmenu");
  } else {
    for (const type of ["pointerup", "mouseup", button === 0 ? "click" : "auxclick"]) fire(type);
  }
}

function key(step: KeyStep, root: Document): void {
  const target = focusedIn(root) ?? root.body;
  const view = windowOf(target);
  const init = eventInit(step.modifiers);
  const edit = (inputType: string, command: string, data: string | null): void => {
    if (target.dispatchEvent(new view.InputEvent("beforeinput", { ...init, inputType, data })))
      root.execCommand(command, false, data ?? "");
  };
  if (step.action === "insert") {
    edit("insertText", "insertText", step.text);
  } else if (
    target.dispatchEvent(new view.KeyboardEvent(step.action, { ...init, ...step })) &&
    step.action === "keydown"
  ) {
    edit("deleteContentForward", "forwardDelete", null);
  }
}

/** From the extension's world this is the browser's own setter, so a framework that wraps it sees a real change. */
function setValue(field: HTMLInputElement, value: string): void {
  field.value = value;
  for (const type of ["input", "change"])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}
