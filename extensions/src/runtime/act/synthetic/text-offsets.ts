// The selection of an input or a textarea, as offsets into its value.
import type { TextControl } from "../../dom/fields";

export type Unit = "character" | "word" | "line" | "lineboundary" | "documentboundary";

function segments(text: string, granularity: "grapheme" | "word"): Intl.Segments {
  return new Intl.Segmenter(undefined, { granularity }).segment(text);
}

export function anchorOf({ selectionDirection, selectionStart, selectionEnd }: TextControl): number {
  return (selectionDirection === "backward" ? selectionEnd : selectionStart) ?? 0;
}

export function caretOf({ selectionDirection, selectionStart, selectionEnd }: TextControl): number {
  return (selectionDirection === "backward" ? selectionStart : selectionEnd) ?? 0;
}

export function selectOffsets(field: TextControl, anchor: number, caret: number): void {
  field.setSelectionRange(Math.min(anchor, caret), Math.max(anchor, caret), caret < anchor ? "backward" : "forward");
}

export function wordAround(text: string, offset: number): [number, number] {
  const word = segments(text, "word").containing(Math.min(offset, text.length - 1));
  return word ? [word.index, word.index + word.segment.length] : [offset, offset];
}

/** The offset one unit away. A line here ends at a line break, not where it wraps. */
export function offsetAfter(text: string, offset: number, forward: boolean, unit: Unit): number {
  const limit = forward ? text.length : 0;
  const lineStart = (at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
  const lineEnd = (at: number): number => `${text}\n`.indexOf("\n", at);
  const edge = forward ? lineEnd(offset) : lineStart(offset);
  if (unit === "lineboundary") return edge;
  if (unit === "documentboundary" || (unit === "line" && edge === limit)) return limit;
  if (unit === "line") {
    const start = forward ? edge + 1 : lineStart(edge - 1);
    return Math.min(start + offset - lineStart(offset), lineEnd(start));
  }
  const parts = segments(text, unit === "word" ? "word" : "grapheme");
  for (let at = offset; ; ) {
    const part = parts.containing(forward ? at : at - 1);
    if (!part) return limit;
    at = part.index + (forward ? part.segment.length : 0);
    if (unit === "character" || part.segment.trim() !== "") return at;
  }
}
