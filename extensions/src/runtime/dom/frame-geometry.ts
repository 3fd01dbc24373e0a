// Where a frame's viewport lies in the one around it, whatever scales or turns it.
import { lineage, windowOf } from "./tree";

/** Maps the frame's viewport to the outer one. In perspective no such map exists, and `exact` is false. */
export function frameTransform(frame: Element): { matrix: DOMMatrix; exact: boolean } {
  const box = frame.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height, currentCSSZoom = 1 } = frame as HTMLElement;
  let shape = new DOMMatrix().scale(currentCSSZoom);
  for (const each of lineage(frame)) shape = ownTransform(each).multiply(shape);
  const { a, b, c, d } = shape;
  const near = (predicted: number, real: number): boolean => Math.abs(predicted - real) < 1 + Math.abs(a) + Math.abs(d);
  const exact =
    near(Math.abs(a * width) + Math.abs(c * height), box.width) &&
    near(Math.abs(b * width) + Math.abs(d * height), box.height);
  const linear = exact ? [a, b, c, d] : [box.width / width, 0, 0, box.height / height];
  const style = windowOf(frame).getComputedStyle(frame);
  // The sizes of the layout are rounded, so a frame that is only moved is measured by its box.
  const plain = exact && a === 1 && d === 1 && b === 0 && c === 0;
  const matrix = new DOMMatrix([...linear, box.x + box.width / 2, box.y + box.height / 2]).translate(
    frame.clientLeft + Number.parseFloat(style.paddingLeft) - (plain ? box.width : width) / 2,
    frame.clientTop + Number.parseFloat(style.paddingTop) - (plain ? box.height : height) / 2,
  );
  return { matrix, exact };
}

/** Without its translation, which the frame's box gives. */
function ownTransform(element: Element): DOMMatrix {
  const { rotate, scale, transform } = windowOf(element).getComputedStyle(element);
  const [x = 1, y = x] = scale === "none" ? [] : scale.split(" ").map(Number);
  const [, axis = "z", angle] = /^(?:([xyz]) )?(\S+deg)$/.exec(rotate) ?? [];
  const turn = new DOMMatrix(angle ? `rotate${axis.toUpperCase()}(${angle})` : "");
  return turn.scale(x, y).multiply(new DOMMatrix(transform));
}
