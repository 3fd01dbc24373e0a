// Moving the caret with keys.
import { isTextControl, type TextControl } from "../../dom/fields";
import { is, windowOf } from "../../dom/tree";
import type { Modifiers } from "./events";
import { anchorOf, caretOf, offsetAfter, selectOffsets, type Unit } from "./text-offsets";

export interface Motion {
  forward: boolean;
  unit: Unit;
}

export const onApple = /^(Mac|iP)/.test(navigator.platform);

/** How far a key takes the caret sideways, or deletes. */
export function strideOf({ altKey, ctrlKey, metaKey }: Modifiers): Unit {
  if (onApple && metaKey) return "lineboundary";
  return (onApple ? altKey : ctrlKey) ? "word" : "character";
}

export function motionOf(key: string, field: Element, held: Modifiers): Motion | undefined {
  const far = onApple ? held.metaKey : held.ctrlKey;
  const rightToLeft = windowOf(field).getComputedStyle(field).direction === "rtl";
  if (key === "ArrowLeft" || key === "ArrowRight")
    return { forward: (key === "ArrowRight") !== rightToLeft, unit: strideOf(held) };
  if (key === "ArrowUp" || key === "ArrowDown")
    return { forward: key === "ArrowDown", unit: far && onApple ? "documentboundary" : "line" };
  if (key === "Home" || key === "End")
    return { forward: key === "End", unit: far ? "documentboundary" : "lineboundary" };
  return undefined;
}

export function hasSelectedText(field: Element): boolean {
  if (isTextControl(field) && field.selectionStart !== null) return field.selectionStart !== field.selectionEnd;
  return windowOf(field).getSelection()?.type === "Range";
}

export function moveCaret(field: Element, motion: Motion, extend: boolean): void {
  const modify = (): void =>
    windowOf(field)
      .getSelection()
      ?.modify(extend ? "extend" : "move", motion.forward ? "forward" : "backward", motion.unit);
  if (!isTextControl(field) || field.selectionStart === null) {
    modify();
    return;
  }
  // Only the browser knows where lines wrap, but Firefox's selection does not reach into a field.
  const place = (): string => `${field.selectionStart} ${field.selectionEnd}`;
  const before = place();
  if (is(field, "textarea") && motion.unit.startsWith("line")) modify();
  if (place() === before && !(is(field, "textarea") && motion.unit === "lineboundary" && selectionIsIn(field)))
    moveOffsets(field, motion, extend);
}

function selectionIsIn(field: Element): boolean {
  const selection = windowOf(field).getSelection();
  return selection?.anchorNode?.childNodes[selection.anchorOffset] === field;
}

function moveOffsets(field: TextControl, { forward, unit }: Motion, extend: boolean): void {
  const collapses = !extend && unit === "character" && hasSelectedText(field);
  // Words would give away where a password has spaces.
  const stride = field.type === "password" && unit === "word" ? "lineboundary" : unit;
  const caret = collapses
    ? ((forward ? field.selectionEnd : field.selectionStart) ?? 0)
    : offsetAfter(field.value, caretOf(field), forward, stride);
  selectOffsets(field, extend ? anchorOf(field) : caret, caret);
}
