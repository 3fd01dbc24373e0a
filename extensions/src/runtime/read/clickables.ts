import type { Box, Content, Label, Target } from "../../generated/protocol";
import { boxInViewport, boxOf, elementAt, rectsOf } from "../dom/geometry";
import { closest, is, windowOf } from "../dom/tree";
import type { Page } from "../page";
import { Addresses } from "./addresses";
import { content, outlineOf } from "./content";
import type { OutlineNode } from "./outline";
import { viewOf } from "./seen";

const mostLabels = 1000;

function clickablesIn(page: Page, root: Element): (OutlineNode & { element: Element })[] {
  return outlineOf(root, viewOf(page), true).nodes.filter(
    (node): node is OutlineNode & { element: Element } => !!node.element,
  );
}

export function describe(page: Page, target: Target): Content {
  const root = page.one(target);
  const addresses = new Addresses(page.documentOf(target), page.secrets);
  const items = clickablesIn(page, root).map(({ element, role, name, state }) => ({
    id: Number(page.refs.of(element).slice("@e".length)),
    role,
    name,
    disabled: state?.disabled,
    selector: addresses.of(element),
    box: boxOf(element),
  }));
  return content(root, { items });
}

export function labels(page: Page, region: Box): Label[] {
  const found: Label[] = [];
  for (const { element, role, name } of clickablesIn(page, page.one({}))) {
    if (!intersects(boxOf(element), region)) continue;
    // A link that wraps is labelled on its first line that shows, not across the paragraph.
    const rect = rectsOf(element).find((candidate) => shows(element, candidate));
    if (!rect) continue;
    const box = boxInViewport(element, rect);
    if (intersects(box, region) && found.push({ ref: page.refs.of(element), role, name, box }) === mostLabels) break;
  }
  return found;
}

/** In the viewport the browser says what is on top. Beyond it, only a scroller can be known to hide something. */
function shows(element: Element, rect: DOMRect): boolean {
  const view = windowOf(element);
  const left = Math.max(rect.left, 0);
  const top = Math.max(rect.top, 0);
  const width = Math.min(rect.right, view.innerWidth) - left;
  const height = Math.min(rect.bottom, view.innerHeight) - top;
  if (width < 1 || height < 1) {
    const hides = (around: Element): boolean =>
      !around.matches("html, body") &&
      view.getComputedStyle(around).overflow !== "visible" &&
      !intersects(around.getBoundingClientRect(), rect);
    return view === window && !closest(element, hides);
  }
  return [0.5, 0.15, 0.85].some((fraction) => {
    const hit = elementAt(element.ownerDocument, { x: left + width * fraction, y: top + height * fraction });
    return closest(hit, (around) => around === element || (is(around, "label") && around.control === element));
  });
}

function intersects(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
