// Elements that are not boxes: the areas of an image map, and SVG's lines and curves.

import type { Point } from "../../generated/protocol";
import { boxAround } from "./rects";
import { is, type Scope } from "./tree";

export function areasOf(image: Element): Element[] {
  const name = image.getAttribute("usemap")?.slice(1);
  const map = name && (image.getRootNode() as Scope).querySelector(`map[name="${CSS.escape(name)}"]`);
  return map ? [...map.querySelectorAll("area[href]")] : [];
}

export function imageOf(area: Element): Element | undefined {
  const name = is(area, "area") && area.closest("map")?.name;
  return (name && (area.getRootNode() as Scope).querySelector(`img[usemap="#${CSS.escape(name)}"]`)) || undefined;
}

function isShape(element: Element): element is SVGGeometryElement {
  return "getPointAtLength" in element;
}

/** The box around such an element. A straight line has no width of its own. */
export function shapeRect(element: Element): DOMRect | undefined {
  if (isShape(element) && element.getClientRects().length > 0) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return width < 2 || height < 2 ? new DOMRect(x - 1, y - 1, width + 2, height + 2) : undefined;
  }
  const image = imageOf(element)?.getBoundingClientRect();
  if (!image) return undefined;
  const { x, y, width, height } = boxAround(cornersOf(element as HTMLAreaElement, image));
  return new DOMRect(image.x + x, image.y + y, width, height);
}

/** An area as a polygon on its image. */
function cornersOf({ shape, coords }: HTMLAreaElement, { width, height }: DOMRect): Point[] {
  const numbers = /^def/i.test(shape) ? [0, 0, width, height] : (coords.match(/-?[\d.]+/g)?.map(Number) ?? []);
  const [a = 0, b = 0, c = 0, d = 0] = numbers;
  const onCircle = (_: unknown, i: number): Point => ({
    x: a + c * Math.cos((i * Math.PI) / 16),
    y: b + c * Math.sin((i * Math.PI) / 16),
  });
  if (/^circ/i.test(shape)) return Array.from({ length: 32 }, onCircle);
  const pairs = /^poly/i.test(shape) && numbers.length > 5 ? numbers : [a, b, c, b, c, d, a, d];
  return pairs.flatMap((y, i) => (i % 2 ? { x: pairs[i - 1] ?? 0, y } : []));
}

/** Firefox finds the image at a point, and not the area that a click there goes to. */
export function areaAt(image: Element, point: Point): Element | undefined {
  const box = image.getBoundingClientRect();
  const [x, y] = [point.x - box.x, point.y - box.y];
  const crosses = (from: Point, i: number, all: Point[]): boolean => {
    const to = all.at(i - 1) ?? from;
    return from.y > y !== to.y > y && x < from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
  };
  return areasOf(image).find((area) => cornersOf(area as HTMLAreaElement, box).filter(crosses).length % 2 === 1);
}

const samples = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.05, 0.95];

/** More places to try, for a shape that fills little of its box. */
export function* pointsOnShape(element: Element): Generator<Point> {
  const rect = is(element, "area") && shapeRect(element);
  if (rect)
    for (const down of samples)
      for (const across of samples) yield { x: rect.x + rect.width * across, y: rect.y + rect.height * down };
  if (element.namespaceURI !== "http://www.w3.org/2000/svg") return;
  for (const shape of [element, ...element.querySelectorAll("*")].filter(isShape).slice(0, 8)) {
    const matrix = shape.checkVisibility() && shape.getScreenCTM();
    if (matrix)
      for (const along of samples) yield shape.getPointAtLength(shape.getTotalLength() * along).matrixTransform(matrix);
  }
}
