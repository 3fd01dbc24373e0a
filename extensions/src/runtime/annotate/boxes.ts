import type { Box, Point } from "../../generated/protocol";
import { lineage } from "../dom/tree";

export function between(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

export function moved({ x, y, width, height }: Box, dx: number, dy: number): Box {
  return { x: x + dx, y: y + dy, width, height };
}

export function farCorner({ x, y, width, height }: Box): Point {
  return { x: x + width, y: y + height };
}

export function around(boxes: Box[]): Box {
  return boxes.reduce((a, b) => {
    const [p, q] = [farCorner(a), farCorner(b)];
    return between({ x: Math.min(a.x, b.x), y: Math.min(a.y, b.y) }, { x: Math.max(p.x, q.x), y: Math.max(p.y, q.y) });
  });
}

export function common(a: Box, b: Box): Box {
  const [x, y, p, q] = [Math.max(a.x, b.x), Math.max(a.y, b.y), farCorner(a), farCorner(b)];
  return { x, y, width: Math.max(0, Math.min(p.x, q.x) - x), height: Math.max(0, Math.min(p.y, q.y) - y) };
}

export function areaOf({ width, height }: Box): number {
  return width * height;
}

export function rounded({ x, y, width, height }: Box): Box {
  const round = (value: number): number => Math.round(value * 100) / 100;
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

export function viewport(): Box {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

/** The part of the viewport that the scrollers around an element leave to it. */
export function visibleAreaOf(element: Element | null): Box {
  let open = viewport();
  for (const each of lineage(element)) {
    if (each === document.body || each === document.documentElement) break;
    const { overflow, position, display } = getComputedStyle(each);
    const scrolls = /auto|scroll/.test(overflow) && display !== "inline" && display !== "contents";
    if (scrolls) open = common(open, each.getBoundingClientRect());
    if (position === "fixed") break;
  }
  return open;
}

/** Through the style object, which a content security policy does not restrict. */
export function place({ style }: HTMLElement, { x, y, width, height }: Point & Partial<Box>): void {
  Object.assign(style, { left: `${x}px`, top: `${y}px` });
  if (width !== undefined) Object.assign(style, { width: `${width}px`, height: `${height}px` });
}
