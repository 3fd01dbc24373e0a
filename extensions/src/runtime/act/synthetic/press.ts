// What the browser does when a button goes down: the focus, the caret, a slider's thumb, a list's option.

import { isEditable, isTextControl } from "../../dom/fields";
import { closest, is, windowOf } from "../../dom/tree";
import { announce, commit, noteEdit } from "./changes";
import { modifiersOf } from "./events";
import { focusAround } from "./focus";
import type { PointerHit } from "./pointer-events";
import type { Gesture } from "./pointer-selection";
import { selectAt } from "./pointer-selection";

/** No browser tells a page how wide a slider's thumb is. This is the usual width. */
const thumbSize = 16;

export async function pressOn(pointerHit: PointerHit): Promise<Gesture | undefined> {
  const { element, step } = pointerHit;
  const slides = step.button === "left" && is(element, "input") && element.type === "range";
  const sliding = slides ? await slide(element, pointerHit) : undefined;
  focusAround(element);
  if (sliding || step.button !== "left") return sliding;
  if (is(element, "option")) return pick(element, pointerHit);
  return isSelectable(element) ? selectAt(pointerHit) : undefined;
}

function isSelectable(element: Element): boolean {
  if (isTextControl(element) || isEditable(element)) return true;
  const blocks = (each: Element): boolean => {
    const style = windowOf(each).getComputedStyle(each);
    return (style.userSelect ?? style.webkitUserSelect) === "none";
  };
  return !closest(
    element,
    (each) => each.matches('button, input, select, a[href], img, canvas, [draggable="true"]') || blocks(each),
  );
}

async function slide(slider: HTMLInputElement, start: PointerHit): Promise<Gesture> {
  const { direction, writingMode } = windowOf(slider).getComputedStyle(slider);
  const moveTo = async ({ point }: PointerHit): Promise<void> => {
    const { left, top, width, height } = slider.getBoundingClientRect();
    const [offset, length] = writingMode.startsWith("horizontal") ? [point.x - left, width] : [point.y - top, height];
    const along = (offset - thumbSize / 2) / (length - thumbSize);
    const [min, max] = [Number(slider.min || 0), Number(slider.max || 100)];
    const before = slider.value;
    noteEdit(slider);
    // The setter clamps the value, and rounds it to a step.
    slider.value = String(min + (max - min) * (direction === "rtl" ? 1 - along : along));
    if (slider.value !== before) await announce(slider, "input");
  };
  await moveTo(start);
  return { moveTo, finish: () => commit(slider) };
}

function pick(option: HTMLOptionElement, { step }: PointerHit): Gesture | undefined {
  const list = option.closest("select");
  if (!list) return undefined;
  const chosen = (): string => [...list.selectedOptions].map(({ index }) => index).join();
  const before = chosen();
  const { ctrlKey, metaKey, shiftKey } = modifiersOf(step.modifiers);
  const anchor = list.multiple && shiftKey && list.selectedIndex >= 0 ? list.selectedIndex : option.index;
  if (list.multiple && (ctrlKey || metaKey)) option.selected = !option.selected;
  else
    for (const each of list.options)
      each.selected = !each.disabled && (each.index - anchor) * (each.index - option.index) <= 0;
  return { moveTo() {}, finish: async () => void (chosen() !== before && (await announce(list, "input", "change"))) };
}
