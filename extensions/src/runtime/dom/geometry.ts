import type { Box, Point } from "../../generated/protocol";
import { frameOf, isFrame, overlayHosts, type Scope, shadowOf, windowOf } from "./tree";

/** Where a frame's own viewport starts, in the viewport around it. */
export function contentOrigin(frame: Element): Point {
  const box = frame.getBoundingClientRect();
  const style = windowOf(frame).getComputedStyle(frame);
  return {
    x: box.left + frame.clientLeft + Number.parseFloat(style.paddingLeft),
    y: box.top + frame.clientTop + Number.parseFloat(style.paddingTop),
  };
}

/** The frames around a node, innermost first, each with a point of the node's viewport as that frame's parent sees it. */
export function* outward(node: Node, point: Point): Generator<{ frame: Element; point: Point }> {
  let { x, y } = point;
  for (let frame = frameOf(node); frame; frame = frameOf(frame)) {
    const origin = contentOrigin(frame);
    x += origin.x;
    y += origin.y;
    yield { frame, point: { x, y } };
  }
}

/** Turns a point of the node's own viewport into one of the runtime's. */
export function toViewport(node: Node, point: Point): Point {
  return [...outward(node, point)].at(-1)?.point ?? point;
}

export function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  const origin = element.ownerDocument === document ? { x, y } : toViewport(element, { x, y });
  const round = (value: number): number => Math.round(value * 100) / 100;
  return { x: round(origin.x), y: round(origin.y), width: round(width), height: round(height) };
}

/** The innermost element at a point of a document's viewport. */
export function elementAt(root: Document, { x, y }: Point): Element | null {
  let hit = topmostIn(root, x, y);
  for (let shadow = hit && shadowOf(hit); shadow; shadow = shadowOf(hit)) {
    const inner = topmostIn(shadow, x, y);
    if (!inner || inner === hit || inner.getRootNode() !== shadow) return slotOfText(shadow, x, y) ?? hit;
    hit = inner;
  }
  return hit;
}

function topmostIn(scope: Scope, x: number, y: number): Element | null {
  const hit = scope.elementFromPoint(x, y);
  if (!hit || !overlayHosts.has(hit)) return hit;
  return scope.elementsFromPoint(x, y).find((below) => !overlayHosts.has(below)) ?? null;
}

/** The innermost element at a point, in whichever same-origin frame it is, with the point in that frame's viewport. */
export function innermostAt(root: Document, point: Point): { element: Element; point: Point } | undefined {
  const element = elementAt(root, point);
  if (!element) return undefined;
  if (!isFrame(element) || !element.contentDocument) return { element, point };
  const origin = contentOrigin(element);
  return innermostAt(element.contentDocument, { x: point.x - origin.x, y: point.y - origin.y }) ?? { element, point };
}

/** Slotted text hit-tests as its host, though its events go through the slot. */
function slotOfText(shadow: ShadowRoot, x: number, y: number): Element | undefined {
  const range = shadow.ownerDocument.createRange();
  const covers = (node: Node): boolean => {
    range.selectNode(node);
    return [...range.getClientRects()].some((r) => x >= r.left && x <= r.right && y >= r.top && y <= r.bottom);
  };
  return [...shadow.querySelectorAll("slot")].find((slot) => slot.assignedNodes().some(covers));
}

/** Whether the element is drawn and has a size. A transparent one counts: styled checkboxes are built that way. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    const style = windowOf(element).getComputedStyle(element);
    return style.display === "contents" && style.visibility === "visible" && rectsOf(element).length > 0;
  }
  const frame = frameOf(element);
  return rectsOf(element).length > 0 && (!frame || isVisible(frame));
}

/** The boxes that the element fills. One without a box of its own has those of its content. */
export function rectsOf(element: Element): DOMRect[] {
  const sized = (rects: DOMRectList): DOMRect[] => [...rects].filter((rect) => rect.width > 0 && rect.height > 0);
  const own = element.getClientRects();
  const { display } = windowOf(element).getComputedStyle(element);
  if (sized(own).length > 0 || (display !== "contents" && display !== "inline")) return sized(own);
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(shadowOf(element) ?? element);
  return sized(range.getClientRects());
}
