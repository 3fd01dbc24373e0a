// Where an element can be seen, and the ways of putting it out of sight.
import { type Appearance, type Area, smallestTextPx } from "./appearance";
import { windowOf } from "./tree";

/** An element that is put this far from its parent has been put out of the way. */
const exileDistance = 3000;
export const nowhere: Area = { left: 0, top: 0, right: 0, bottom: 0 };

/** Where the element's own box has to be to show. */
export function placeOf({ element, style, parent }: Appearance): Area {
  const view = windowOf(element);
  if (!parent || element === element.ownerDocument.documentElement) return scrollableArea(element.ownerDocument);
  if (style.position === "fixed") return { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight };
  return style.position === "absolute" ? positionedAreaOf(parent) : parent.area;
}

function positionedAreaOf(look: Appearance): Area {
  let holder = look;
  while (
    !holder.positionedArea &&
    holder.parent &&
    (holder.display === "contents" || holder.style.position === "static")
  )
    holder = holder.parent;
  look.positionedArea = holder.positionedArea ?? holder.area;
  return look.positionedArea;
}

export function scrollableArea(root: Document): Area {
  const { scrollX, scrollY, innerWidth, innerHeight } = windowOf(root);
  const scroller = root.scrollingElement ?? root.documentElement;
  const width = Math.max(scroller.scrollWidth, innerWidth);
  const left = getComputedStyle(root.body ?? scroller).direction === "rtl" ? innerWidth - width - scrollX : -scrollX;
  return { left, right: left + width, top: -scrollY, bottom: Math.max(scroller.scrollHeight, innerHeight) - scrollY };
}

export function contentArea({ element, style, area }: Appearance): Area {
  const box = element.getBoundingClientRect();
  const along = (
    overflow: string,
    start: "left" | "top",
    end: "right" | "bottom",
    excess: number,
  ): [number, number] => {
    if (overflow === "visible") return [area[start], area[end]];
    const from = Math.max(area[start], box[start]);
    const to = Math.min(area[end], box[end]);
    const scrolls = (overflow === "auto" || overflow === "scroll") && to - from > 1;
    return scrolls ? [box[start] - excess, box[end] + excess] : [from, to];
  };
  const [left, right] = along(style.overflowX, "left", "right", element.scrollWidth - element.clientWidth);
  const [top, bottom] = along(style.overflowY, "top", "bottom", element.scrollHeight - element.clientHeight);
  return right - left > 1 && bottom - top > 1 ? { left, right, top, bottom } : nowhere;
}

export function isOffScreen(element: Element, parent: Appearance | undefined): boolean {
  if (!parent || parent.display === "contents" || parent.style.overflow !== "visible") return false;
  const box = element.getBoundingClientRect();
  const home = parent.element.getBoundingClientRect();
  return box.left - home.right > exileDistance || box.top - Math.max(home.bottom, innerHeight) > exileDistance;
}

/** The ways of hiding that can be told without a box. An element's children may have a font of their own. */
export function isHiddenByStyle(style: CSSStyleDeclaration, byFont = true): boolean {
  const pixels = (value: string): number => Number.parseFloat(value);
  const placed = style.position !== "static";
  const offsets = [style.textIndent, style.marginLeft, ...(placed ? [style.left, style.top] : [])];
  return (
    (byFont && pixels(style.fontSize) < smallestTextPx) ||
    offsets.some((offset) => pixels(offset) < -500 || pixels(offset) > exileDistance) ||
    (style.overflow !== "visible" && (pixels(style.width) <= 1 || pixels(style.height) <= 1)) ||
    (placed && clipsToNothing(style.clip)) ||
    clippedToNothing(style.clipPath) ||
    style.scale === "0" ||
    style.transform.startsWith("matrix(0, 0, 0, 0")
  );
}

export function clippedToNothing(clipPath: string): boolean {
  return (
    clipPath !== "none" &&
    /^(inset\(([5-9]\d|100)%|(circle|ellipse)\(0(px|%)|polygon\((0(px|%)[ ,]*)+\))/.test(clipPath)
  );
}

export function clipsToNothing(clip: string): boolean {
  const [top = 0, right = 9, bottom = 9, left = 0] = clip.match(/-?[\d.]+|auto/g)?.map(Number) ?? [];
  return right - left <= 1 || bottom - top <= 1;
}

export function widened({ left, top, right, bottom }: Area): Area {
  return { left: left - 1, top: top - 1, right: right + 1, bottom: bottom + 1 };
}

export function overlaps(box: Area, area: Area, leastWidth = 1): boolean {
  return (
    Math.min(box.right, area.right) - Math.max(box.left, area.left) > leastWidth &&
    Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) > 1
  );
}

export function covers(outer: Area, inner: Area): boolean {
  const x = (inner.left + inner.right) / 2;
  const y = (inner.top + inner.bottom) / 2;
  return outer.left <= x && x <= outer.right && outer.top <= y && y <= outer.bottom;
}
