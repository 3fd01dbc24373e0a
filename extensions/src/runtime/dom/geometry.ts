import type { Box, Point } from "../../generated/protocol";
import { frameTransform } from "./frame-geometry";
import { boxAround } from "./rects";
import { areaAt, imageOf, shapeRect } from "./shapes";
import { frameOf, isFrame, overlayHosts, type Scope, shadowOf, windowOf } from "./tree";

/** A point of a frame's own viewport, in the viewport around it. */
export function outOfFrame(frame: Element, point: Point): Point {
  const { x, y } = frameTransform(frame).matrix.transformPoint(point);
  return { x, y };
}

/** Whether the browser's own input can be aimed at the node. */
export function mapsExactly(node: Node): boolean {
  const frame = frameOf(node);
  return !frame || (frameTransform(frame).exact && mapsExactly(frame));
}

/** The frames around a node, innermost first, each with a point of the node's viewport as that frame's parent sees it. */
export function* outward(node: Node, inner: Point): Generator<{ frame: Element; point: Point }> {
  let point = inner;
  for (let frame = frameOf(node); frame; frame = frameOf(frame)) {
    point = outOfFrame(frame, point);
    yield { frame, point };
  }
}

/** Turns a point of the node's own viewport into one of the runtime's. */
export function toViewport(node: Node, point: Point): Point {
  return [...outward(node, point)].at(-1)?.point ?? point;
}

/** The box, in the runtime's viewport, around a rectangle of the node's own. */
export function boxInViewport(node: Node, { x, y, width, height }: Box): Box {
  let corners: Point[] = [
    { x, y },
    { x: x + width, y },
    { x, y: y + height },
    { x: x + width, y: y + height },
  ];
  for (let frame = frameOf(node); frame; frame = frameOf(frame)) {
    const { matrix } = frameTransform(frame);
    corners = corners.map((corner) => matrix.transformPoint(corner));
  }
  return boxAround(corners);
}

/** Rounded to that many parts of a pixel. */
export function boxOf(element: Element, parts = 100): Box {
  const own = (element.localName === "area" && shapeRect(element)) || element.getBoundingClientRect();
  const { x, y, width, height } = element.ownerDocument === document ? own : boxInViewport(element, own);
  const round = (value: number): number => Math.round(value * parts) / parts;
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

/** The innermost element at a point of a document's viewport. */
export function elementAt(root: Document, { x, y }: Point): Element | null {
  let hit = topmostIn(root, x, y);
  for (let shadow = hit && shadowOf(hit); shadow; shadow = shadowOf(hit)) {
    const inner = topmostIn(shadow, x, y);
    if (!inner || inner === hit || inner.getRootNode() !== shadow) return slotOfText(shadow, x, y) ?? hit;
    hit = inner;
  }
  return (hit?.hasAttribute("usemap") && areaAt(hit, { x, y })) || hit;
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
  const { x, y } = frameTransform(element).matrix.inverse().transformPoint(point);
  // The inverse leaves a whole number a hair short, and an event would round it down.
  const inner = { x: Math.round(x * 100) / 100, y: Math.round(y * 100) / 100 };
  return (Number.isFinite(x + y) && innermostAt(element.contentDocument, inner)) || { element, point };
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
  const image = imageOf(element);
  if (image) return isVisible(image);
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
  const shape = shapeRect(element);
  if (shape) return [shape];
  const own = element.getClientRects();
  const { display } = windowOf(element).getComputedStyle(element);
  if (sized(own).length > 0 || (display !== "contents" && display !== "inline")) return sized(own);
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(shadowOf(element) ?? element);
  return sized(range.getClientRects());
}
