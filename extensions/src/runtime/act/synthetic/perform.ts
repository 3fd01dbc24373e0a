// Input from script, for a browser or a tab that has no trusted input.
import { type KeyStep, modifierBits, type PointerStep } from "../../../generated/protocol";
import type { Input } from "../../../shared/runtime-protocol";
import { innermostAt } from "../../dom/geometry";
import { closest, innermostFocus, windowOf } from "../../dom/tree";

const own = new WeakSet<Event>();

/** Our events are untrusted, like those that a page can forge. */
export function isOwnEvent(event: Event): boolean {
  return own.has(event);
}

function dispatch(target: Element, event: Event): boolean {
  own.add(event);
  return target.dispatchEvent(event);
}

export async function perform(input: Exclude<Input, { primitive: "edit" }>): Promise<void> {
  if (input.primitive === "pointer") for (const step of input.steps) pointer(step);
  else for (const step of input.steps) key(step);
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

function pointer(step: PointerStep): void {
  const hit = innermostAt(document, step);
  if (!hit) return;
  const { element: target, point } = hit;
  const view = windowOf(target);
  const button = Math.max(0, ["left", "middle", "right"].indexOf(step.button));
  const init = { ...eventInit(step.modifiers), view, clientX: point.x, clientY: point.y, button, detail: step.clicks };
  const buttons = step.action === "press" ? [1, 4, 2][button] : 0;
  const fire = (type: string): boolean => {
    const Kind = type.startsWith("mouse") ? view.MouseEvent : view.PointerEvent;
    return dispatch(target, new Kind(type, { ...init, buttons, pointerType: "mouse", isPrimary: true, pointerId: 1 }));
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

function key(step: KeyStep): void {
  const target = innermostFocus(document);
  const root = target.ownerDocument;
  const view = windowOf(target);
  const init = eventInit(step.modifiers);
  const edit = (inputType: string, command: string, data: string | null): void => {
    if (dispatch(target, new view.InputEvent("beforeinput", { ...init, inputType, data })))
      root.execCommand(command, false, data ?? "");
  };
  if (step.action === "insert") {
    edit("insertText", "insertText", step.text);
  } else if (dispatch(target, new view.KeyboardEvent(step.action, { ...init, ...step })) && step.action === "keydown") {
    edit("deleteContentForward", "forwardDelete", null);
  }
}
