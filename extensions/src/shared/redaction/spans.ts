import type { MaskKind } from "../../generated/protocol";

/** Stands for anything that is masked, except where `redacted` does. */
export const mask = "••••••";
/** Stands for a credential beside its name, as in an address, which has to stay ASCII. */
export const redacted = "REDACTED";

/** A stretch of a text that must not leave the browser, and what is given in its place. */
export interface Span {
  start: number;
  end: number;
  kind: MaskKind;
  mark: string;
}

/** Puts spans in order, and joins those that overlap. */
export function merged(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push(span);
  }
  return joined;
}

/** matchAll copies its pattern, which takes longer than finding that a short text has no match. */
export function matchesIn(text: string, pattern: RegExp): Iterable<RegExpExecArray> {
  return text.search(pattern) < 0 ? [] : text.matchAll(pattern);
}
