// Finds the text that would be masked in a result, and covers it in a picture.
import type { MaskKind } from "../../generated/protocol";
import type { Scrubber } from "../../shared/redaction/scrubber";
import { overlayHosts, parentOf, type Scope, windowOf } from "../dom/tree";
import { grey } from "../paint";

export interface Passage {
  node: Text;
  start: number;
  end: number;
  kind: MaskKind;
}

const neverDrawn = new Set("script style noscript title textarea".split(" "));
/** A secret runs on across these, as in highlighted code. Asking each element for its style would take far longer. */
const inlineTags = new Set("span a b i u s em strong code mark kbd samp var small font".split(" "));
const highlightName = "abg-mask";

export function maskedPassages(scope: Scope, scrubber: Scrubber): Passage[] {
  const nodes: { node: Text; at: number }[] = [];
  let [text, block]: [string, Element | null] = ["", null];
  const walker = (scope.ownerDocument ?? scope).createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode() as Text | null; node; node = walker.nextNode() as Text | null) {
    let around = node.parentElement;
    if (around && (neverDrawn.has(around.localName) || overlayHosts.has(around))) continue;
    while (around && inlineTags.has(around.localName)) around = around.parentElement;
    if (around !== block || node.previousSibling?.nodeName === "BR") text += "\n";
    block = around;
    nodes.push({ node, at: text.length });
    text += node.data;
  }
  const passages: Passage[] = [];
  let first = 0;
  for (const { start, end, kind } of scrubber.spansIn(text)) {
    while ((nodes[first + 1]?.at ?? end) <= start) first++;
    for (let i = first, entry = nodes[i]; entry && entry.at < end; entry = nodes[++i]) {
      const { node, at } = entry;
      const passage = { node, kind, start: Math.max(0, start - at), end: Math.min(node.length, end - at) };
      if (passage.start < passage.end) passages.push(passage);
    }
  }
  return passages;
}

/** The element that draws the passage. */
export function holderOf({ node }: Passage): Element {
  const parent = parentOf(node) ?? node.ownerDocument.documentElement;
  return parent.closest("select") ?? parent;
}

/** Paints over exactly those characters, and returns the passages for which that cannot be done. */
export function highlight(scope: Scope, passages: Passage[], undo: (() => unknown)[]): Passage[] {
  const view = windowOf(scope);
  const selection = view.getSelection();
  // A selection is drawn over any highlight, and in WebKit so are a shadow and a stroke. A list of options takes none.
  const takesHighlight = (passage: Passage): boolean => {
    const holder = holderOf(passage);
    const { textShadow, webkitTextStrokeWidth } = getComputedStyle(holder);
    const selected = selection?.type === "Range" && selection.containsNode(passage.node, true);
    return !selected && textShadow === "none" && webkitTextStrokeWidth === "0px" && !holder.matches("select, svg *");
  };
  const { plain = [], other = [] } = Object.groupBy(passages, (each) => (takesHighlight(each) ? "plain" : "other"));
  if (plain.length === 0) return other;
  try {
    const sheet = new view.CSSStyleSheet();
    sheet.replaceSync(`::highlight(${highlightName}) { color: transparent; background-color: ${grey} }`);
    scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, sheet];
    undo.push(() => (scope.adoptedStyleSheets = scope.adoptedStyleSheets.filter((each) => each !== sheet)));
    const marked = view.CSS.highlights.get(highlightName) ?? new view.Highlight();
    marked.priority = 2 ** 31 - 1;
    for (const { node, start, end } of plain)
      marked.add(
        new view.StaticRange({ startContainer: node, endContainer: node, startOffset: start, endOffset: end }),
      );
    view.CSS.highlights.set(highlightName, marked);
    undo.push(() => view.CSS.highlights.delete(highlightName));
    return other;
  } catch {
    // Not every version of a browser lets an extension adopt a style sheet.
    return passages;
  }
}
