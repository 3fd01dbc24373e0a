// Placing the caret, and selecting, with the pointer.
import { isTextControl, type TextControl } from "../../dom/fields";
import { hostOf, isText, windowOf } from "../../dom/tree";
import { modifiersOf } from "./events";
import type { PointerHit } from "./pointer-events";
import { anchorOf, selectOffsets, wordAround } from "./text-offsets";

interface Position {
  node: Node;
  offset: number;
}

function positionAt({ element, point: { x, y } }: PointerHit): Position | undefined {
  const root = element.ownerDocument;
  if (!root.caretPositionFromPoint) {
    const range = root.caretRangeFromPoint(x, y);
    return range ? { node: range.startContainer, offset: range.startOffset } : undefined;
  }
  const scope = element.getRootNode();
  const caret = root.caretPositionFromPoint(x, y, { shadowRoots: hostOf(scope) ? [scope as ShadowRoot] : [] });
  return caret ? { node: caret.offsetNode, offset: caret.offset } : undefined;
}

/** Returns the gesture that extends the selection, if the press was on text. */
export function selectAt(pointerHit: PointerHit): Gesture | undefined {
  const { element, step } = pointerHit;
  if (isTextControl(element)) return selectInControl(element, pointerHit);
  const selection = windowOf(element).getSelection();
  const position = positionAt(pointerHit);
  if (!selection || !position) return undefined;
  const { node, offset } = position;
  if (!isText(node) && offset > node.childNodes.length) return undefined;
  if (step.clicks > 1 && isText(node)) {
    const [start, end] = wordAround(node.data, offset);
    selection.setBaseAndExtent(node, start, node, end);
  } else if (modifiersOf(step.modifiers).shiftKey && selection.rangeCount > 0) {
    selection.extend(node, offset);
  } else {
    selection.collapse(node, offset);
  }
  return {
    moveTo(next) {
      const to = next.element.ownerDocument === element.ownerDocument && !isTextControl(next.element);
      const end = to ? positionAt(next) : undefined;
      if (end && selection.rangeCount > 0) selection.extend(end.node, end.offset);
    },
  };
}

function selectInControl(field: TextControl, pointerHit: PointerHit): Gesture | undefined {
  const { clicks, modifiers } = pointerHit.step;
  if (clicks > 1 && (field.selectionStart === null || field.type === "password")) return void field.select();
  const offsetAt = (at: PointerHit): number => {
    const position = positionAt(at);
    if (position?.node === field) return position.offset;
    return at.point.x < field.getBoundingClientRect().left ? 0 : field.value.length;
  };
  const offset = offsetAt(pointerHit);
  if (field.selectionStart === null) {
    // An email or number field has no offsets to set.
    const selection = windowOf(field).getSelection();
    selection?.modify("move", "backward", "lineboundary");
    for (let i = 0; i < offset; i++) selection?.modify("move", "forward", "character");
    return undefined;
  }
  const anchor = modifiersOf(modifiers).shiftKey ? anchorOf(field) : offset;
  if (clicks > 1) selectOffsets(field, ...wordAround(field.value, offset));
  else selectOffsets(field, anchor, offset);
  return { moveTo: (next) => selectOffsets(field, anchor, offsetAt(next)) };
}

/** What goes on while the button is down. One that has an end is a control's own, and keeps the pointer. */
export interface Gesture {
  moveTo(pointerHit: PointerHit): void | Promise<void>;
  finish?(): Promise<void>;
}
