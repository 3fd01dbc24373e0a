import { elementNode, overlayHosts, shadowOf, textNode } from "./tree";

export interface Visitor {
  /** Returns false to skip the element's content; `leave` is then not called. */
  enter(element: Element, parent: Element | null, tag: string): boolean;
  leave?(element: Element): void;
  text(node: Text, parent: Element): void;
  /** Asked before an element's first child element is entered. It may give that and the nodes after it in another order. */
  reorder?(first: Element, tag: string): Node[] | undefined;
  /** Ends the walk early. */
  done?(): boolean;
}

const neverDrawn = new Set(["script", "style", "template", "noscript", "head", "link", "meta", "title", "datalist"]);
/** Their children are fallback content, or the field's value. */
const drawnWhole = new Set(["textarea", "select", "canvas", "video", "audio", "object", "progress", "meter"]);
const special = new Set([...neverDrawn, ...drawnWhole, "iframe", "frame", "slot"]);

interface Level {
  element: Element;
  next: Node | null;
  listed: Node[] | undefined;
  ordered: boolean;
  outer: Level | undefined;
}

/** Visits the tree in the order it is drawn. It keeps its own stack, so no depth of nesting can overflow the real one. */
export function walk(root: Element, visitor: Visitor): void {
  let top: Level | undefined;
  const open = (element: Element, parent: Element | null, tag = element.localName): void => {
    const ordinary = !special.has(tag);
    if ((!ordinary && neverDrawn.has(tag)) || overlayHosts.has(element)) return;
    if (!visitor.enter(element, parent, tag)) return;
    const listed = ordinary ? undefined : listedChildren(element, tag)?.reverse();
    const next = listed ? null : (shadowOf(element, tag) ?? element).firstChild;
    top = { element, listed, next, ordered: listed !== undefined, outer: top };
  };
  open(root, null);
  while (top && !visitor.done?.()) {
    const level: Level = top;
    const node = level.listed ? level.listed.pop() : level.next;
    if (!node) {
      top = level.outer;
      visitor.leave?.(level.element);
      continue;
    }
    if (!level.listed) level.next = node.nextSibling;
    const { nodeType } = node;
    if (nodeType === textNode) visitor.text(node as Text, level.element);
    if (nodeType !== elementNode) continue;
    const tag = (node as Element).localName;
    const reordered = level.ordered ? undefined : visitor.reorder?.(node as Element, tag);
    level.ordered = true;
    if (reordered) level.listed = reordered.reverse();
    else open(node as Element, level.element, tag);
  }
}

/** The children, where they are not simply the element's own or its shadow root's. */
function listedChildren(element: Element, tag: string): Node[] | undefined {
  if (drawnWhole.has(tag)) return [];
  if (tag === "iframe" || tag === "frame")
    return [(element as HTMLIFrameElement).contentDocument?.documentElement].filter((root) => root != null);
  if (tag !== "slot") return undefined;
  const assigned = (element as HTMLSlotElement).assignedNodes();
  return assigned.length > 0 ? assigned : undefined;
}
