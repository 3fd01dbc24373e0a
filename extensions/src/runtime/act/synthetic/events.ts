import { modifierBits } from "../../../generated/protocol";
import { windowOf } from "../../dom/tree";
import { dispatchForOwnDefault } from "./own-defaults";

/** Tells the agent of an effect that a real pointer or key would have had, and script cannot give. */
export type Warn = (warning: string) => void;

export const bubbling = { bubbles: true, cancelable: true, composed: true };
/** Frameworks render a few promises after an event. */
const microtaskTurns = 8;

const own = new WeakSet<Event>();

/** Our events are untrusted, like those that a page can forge. */
export function isOwnEvent(event: Event): boolean {
  return own.has(event);
}

/** Returns false if the page cancelled the event. */
export function dispatch(target: Element, event: Event): boolean {
  own.add(event);
  return dispatchForOwnDefault(target, event);
}

/** Dispatches, and lets the page's microtasks run, as the browser does after an event of its own. */
export async function fire(target: Element, event: Event): Promise<boolean> {
  const allowed = dispatch(target, event);
  await microtasks();
  return allowed;
}

export async function microtasks(): Promise<void> {
  for (let turn = 0; turn < microtaskTurns; turn++) await undefined;
}

export type Modifiers = Record<"altKey" | "ctrlKey" | "metaKey" | "shiftKey", boolean>;

export function modifiersOf(bits: number): Modifiers {
  const held = (name: keyof typeof modifierBits): boolean => (bits & modifierBits[name]) !== 0;
  return { altKey: held("alt"), ctrlKey: held("ctrl"), metaKey: held("meta"), shiftKey: held("shift") };
}

/** Runs an editing command, with a listener that comes before the page's for the event that it causes. */
export function intercepting<Type extends keyof WindowEventMap>(
  root: Document,
  type: Type,
  hear: (event: WindowEventMap[Type]) => void,
  run: () => boolean,
): boolean {
  const listener = (event: WindowEventMap[Type]): unknown => event.isTrusted && hear(event);
  root.defaultView?.addEventListener(type, listener, true);
  try {
    return run();
  } finally {
    root.defaultView?.removeEventListener(type, listener, true);
  }
}

export function mute(event: Event): void {
  event.stopImmediatePropagation();
}

/** Some libraries read only the older `wheelDelta`, to which Chrome would give the wrong sign. */
export function wheelEvent(target: Element, init: WheelEventInit): WheelEvent {
  const older = { wheelDeltaX: -(init.deltaX ?? 0), wheelDeltaY: -(init.deltaY ?? 0) };
  return new (windowOf(target).WheelEvent)("wheel", { ...bubbling, ...init, ...older });
}
