// A list or an editor that draws only the rows in view reuses their elements, and places each by its style.

import type { Appearance } from "./appearance";
import { elementNode, isText } from "./tree";
import type { Visibility } from "./visibility";

/**
 * An element and its later siblings from top to bottom, if they are placed one under another. Any other layout, such as
 * the columns of a PDF's text, reads better in the document's order.
 */
export function rowsAsPlaced(first: Element, visibility: Visibility): Element[] | undefined {
  const rows: { element: Element; box: DOMRect }[] = [];
  const undrawn: Element[] = [];
  for (let node: Node | null = first; node; node = node.nextSibling) {
    if (isText(node) && /\S/.test(node.data)) return undefined;
    if (node.nodeType !== elementNode) continue;
    const element = node as Element;
    const look = visibility.look(element);
    if (look.absent) undrawn.push(element);
    else if (look.outOfFlow) rows.push({ element, box: element.getBoundingClientRect() });
    else return undefined;
  }
  rows.sort((a, b) => a.box.top - b.box.top);
  const stacked = rows.every(({ box }, i) => {
    const above = rows[i - 1]?.box;
    return !above || (Math.abs(box.left - above.left) < 1 && box.top > above.bottom - 2);
  });
  return stacked ? [...rows.map(({ element }) => element), ...undrawn] : undefined;
}

/** The items of a flex or grid container in the order shown, if that is not the document's. A chat often reverses it. */
export function itemsAsOrdered(
  { display, style, element }: Appearance,
  first: Element,
  visibility: Visibility,
): Node[] | undefined {
  if (!display.endsWith("flex") && !display.endsWith("grid")) return undefined;
  const items: { node: Node; order: number }[] = [];
  for (let node: Node | null = first; node; node = node.nextSibling)
    items.push({
      node,
      order: node.nodeType === elementNode ? Number(visibility.look(node as Element, element).style.order) : 0,
    });
  const reversed = display.endsWith("flex") && style.flexDirection.endsWith("reverse");
  if (!reversed && items.every(({ order }) => order === 0)) return undefined;
  const nodes = items.sort((a, b) => a.order - b.order).map(({ node }) => node);
  return reversed ? nodes.reverse() : nodes;
}
