import { elementNode, overlayHosts, shadowOf, textNode } from "./tree";

export interface Visitor {
  /** Returns false to skip the element's content; `leave` is then not called. */
  enter(element: Element, parent: Element | null): boolean;
  leave?(element: Element): void;
  text(node: Text, parent: Element): void;
  /** Ends the walk early. */
  done?(): boolean;
}

const neverDrawn = new Set(["script", "style", "template", "noscript", "head", "link", "meta", "title", "datalist"]);
/** Their children are fallback content, or the field's value. */
const drawnWhole = new Set(["textarea", "select", "canvas", "video", "audio", "object", "progress", "meter"]);

/** Visits the tree in the order it is drawn. It keeps its own stack, so no depth of nesting can overflow the real one. */
export function walk(root: Element, visitor: Visitor): void {
  const stack: { element: Element; next: Node | null; listed?: Node[] }[] = [];
  const open = (element: Element, parent: Element | null): void => {
    const tag = element.localName;
    if (neverDrawn.has(tag) || overlayHosts.has(element) || !visitor.enter(element, parent)) return;
    const listed = listedChildren(element, tag);
    stack.push({ element, listed: listed?.reverse(), next: listed ? null : (shadowOf(element) ?? element).firstChild });
  };
  open(root, null);
  for (let top = stack.at(-1); top && !visitor.done?.(); top = stack.at(-1)) {
    const node = top.listed ? top.listed.pop() : top.next;
    if (!node) {
      stack.pop();
      visitor.leave?.(top.element);
      continue;
    }
    top.next = top.listed ? null : node.nextSibling;
    const { nodeType } = node;
    if (nodeType === textNode) visitor.text(node as Text, top.element);
    else if (nodeType === elementNode) open(node as Element, top.element);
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
