import { isEditingHost, isTextControl } from "../../dom/fields";
import { is, isFrame, isLive, isWholePage, shadowOf } from "../../dom/tree";
import { walk } from "../../dom/walk";
import { radiosWith } from "./controls";
import type { Warn } from "./events";
import { lastPressed, moveFocus } from "./focus";

function tabIndexOf(element: Element): number {
  return isEditingHost(element) && !element.hasAttribute("tabindex") ? 0 : ((element as HTMLElement).tabIndex ?? -1);
}

/** A shadow root, a slot and a frame each order their own stops, and take one place in the order around them. */
function holdsOrder(element: Element): boolean {
  return shadowOf(element) !== null || is(element, "slot") || (isFrame(element) && element.contentDocument !== null);
}

/** What may be a stop, and `start`, in tab order. Whether one is disabled, hidden or inert shows when it is focused. */
function tabOrder(start: Element): Element[] {
  type Place = { index: number; stops: Element[] };
  const open: Place[][] = [[]];
  const close = (): Element[] =>
    (open.pop() ?? [])
      .sort((a, b) => (a.index > 0 ? a.index : 2 ** 31) - (b.index > 0 ? b.index : 2 ** 31))
      .flatMap(({ stops }) => stops);
  walk(document.documentElement, {
    enter(element) {
      const index = tabIndexOf(element);
      const standsIn = holdsOrder(element) && (isFrame(element) || shadowOf(element)?.delegatesFocus);
      if (element === start || (index >= 0 && !standsIn)) open.at(-1)?.push({ index, stops: [element] });
      if (holdsOrder(element)) open.push([]);
      return true;
    },
    leave(element) {
      if (!holdsOrder(element)) return;
      const [index, stops] = [tabIndexOf(element), close()];
      if (index >= 0 || !element.hasAttribute("tabindex") || stops.includes(start)) open.at(-1)?.push({ index, stops });
    },
    text() {},
  });
  return close();
}

/** A group of radio buttons is one stop. */
function isSkipped(stop: Element, from: Element): boolean {
  if (!is(stop, "input") || stop.type !== "radio") return false;
  return !stop.checked && radiosWith(stop).some((radio) => radio === from || radio.checked);
}

export function tabFrom(focused: Element, backwards: boolean, warn: Warn): void {
  const pressed = lastPressed.get(focused.ownerDocument);
  const start = isWholePage(focused) && pressed && isLive(pressed) ? pressed : focused;
  const order = backwards ? tabOrder(start).reverse() : tabOrder(start);
  const fromEdge = isWholePage(start) && start.ownerDocument === document;
  for (const stop of order.slice(fromEdge ? 0 : order.indexOf(start) + 1)) {
    if (stop === start || isSkipped(stop, start) || !moveFocus(stop, {})) continue;
    if (is(stop, "input") && isTextControl(stop) && stop.matches(":focus")) stop.select();
    return;
  }
  moveFocus(undefined);
  lastPressed.delete(focused.ownerDocument);
  warn("There is no further stop in this document, and input from script cannot take the focus out of it.");
}
