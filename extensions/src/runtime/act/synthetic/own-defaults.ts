// WebKit gives some events from script their default action, and which ones depends on the device. Ours would come on
// top of that: Enter would submit a form twice.
import { traits } from "../../../shared/traits";
import { lineage, windowOf } from "../../dom/tree";

const controls = "input, select, option, button, summary, a[href]";

function browserMayAct(target: Element, event: Event): boolean {
  if (!traits.actsOnUntrustedEvents) return false;
  if (event.type === "mousedown") return target.matches("input[type=range], select, option");
  return event.type.startsWith("key") && ((event as KeyboardEvent).key === "Escape" || target.matches(controls));
}

function browserDoesAct(event: Event): boolean {
  const { type, key } = event as KeyboardEvent;
  return (type === "keydown" && key === "Escape") || (type === "keypress" && key === "Enter");
}

const cancelledByUs = new WeakSet<Event>();

export function isCancelledByPage(event: Event): boolean {
  return event.defaultPrevented && !cancelledByUs.has(event);
}

/** Dispatches so that the default action happens once. Returns whether it is ours to give. */
export function dispatchForOwnDefault(target: Element, event: Event): boolean {
  if (!browserMayAct(target, event)) return target.dispatchEvent(event);
  let allowed: boolean | undefined;
  const cancel = (): void => {
    allowed ??= !event.defaultPrevented;
    if (allowed) cancelledByUs.add(event);
    event.preventDefault();
  };
  const stop = afterPageListeners(event, cancel, [...lineage(target), target.ownerDocument, windowOf(target)]);
  const uncancelled = target.dispatchEvent(event);
  stop();
  // With stopImmediatePropagation, the page has kept us from cancelling it.
  return allowed ?? (uncancelled && !browserDoesAct(event));
}

/** Runs once the page's last listener on the path has, also if that stops the event. Returns the undoing. */
export function afterPageListeners(event: Event, run: () => void, path = event.composedPath()): () => void {
  const over = new AbortController();
  const runIfLast = (heard: Event): void => {
    const atEnd = heard.currentTarget === path.at(-1) && heard.eventPhase === Event.BUBBLING_PHASE;
    if (heard !== event || !(heard.cancelBubble || atEnd)) return;
    over.abort();
    run();
  };
  for (const node of path)
    for (const capture of [true, false]) node.addEventListener(event.type, runIfLast, { capture, signal: over.signal });
  return () => over.abort();
}
