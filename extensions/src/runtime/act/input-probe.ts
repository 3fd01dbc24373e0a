// The runtime's end of the input probe.
import { inputEvents } from "../../shared/input-probe-protocol";
import { windowOf } from "../dom/tree";

type Hearing = Partial<Record<"chooser" | "capture" | "release" | "blocked", (element: Element) => void>>;

/** Until the signal aborts, takes over the calls that are named, in the element's window. */
export function watchPageCalls(near: Element, hearing: Hearing, signal: AbortSignal): void {
  const view = windowOf(near);
  for (const [name, hear] of Object.entries(hearing)) {
    const listener = (event: Event): void => {
      event.preventDefault();
      hear(((event as FocusEvent).relatedTarget ?? event.composedPath()[0]) as Element);
    };
    view.addEventListener(inputEvents[name as keyof Hearing], listener, { capture: true, signal });
  }
  window.dispatchEvent(new FocusEvent(inputEvents.watch, { relatedTarget: near.ownerDocument.documentElement }));
  signal.addEventListener("abort", () => view.dispatchEvent(new view.Event(inputEvents.stop)));
}

/** Returns whether the page read the files. */
export function dropFiles(zone: Element, files: FileList): boolean {
  const holder = Object.assign(zone.ownerDocument.createElement("input"), { type: "file", multiple: true });
  holder.files = files;
  const init = { cancelable: true, composed: true, relatedTarget: holder };
  const over = new AbortController();
  watchPageCalls(zone, {}, over.signal);
  // A library may turn to the files a few promises later.
  setTimeout(() => over.abort());
  return !zone.dispatchEvent(new (windowOf(zone).FocusEvent)(inputEvents.drop, init));
}
