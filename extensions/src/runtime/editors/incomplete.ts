// Telling that the page holds only a part of the text of an editor that we do not know.
import { Refusal } from "../../shared/refusal";
import { editContextOf, isEditable } from "../dom/fields";
import { is, isText, isWholePage, lineage, windowOf } from "../dom/tree";
import { Visibility } from "../dom/visibility";
import { nextFrame } from "../until";

/** Less blank space than this, in pixels, is padding. */
const leastBlank = 120;
/** An editor's own scrolling element is at most this many levels above its text. */
const mostLevels = 5;
const drawnWithoutText = "br, hr, img, svg, video, audio, canvas, iframe, object, embed, input, select, textarea";

interface Stretch {
  top: number;
  bottom: number;
}

export function incomplete(why = "The editor draws only a part of its text, and does not give the rest."): Refusal {
  return new Refusal("text_incomplete", why);
}

/** A textarea that only collects the keys, for an editor or a terminal that draws the text itself. */
export function collectsKeys(field: Element): boolean {
  if (!is(field, "textarea") || field.name !== "" || !field.checkVisibility({ visibilityProperty: true })) return false;
  if (!/^(absolute|fixed)$/.test(getComputedStyle(field).position)) return false;
  const visibility = new Visibility();
  return Math.min(field.clientWidth, field.clientHeight) <= 4 || !visibility.seesBox(visibility.look(field));
}

/** Fails if there may be more text than the field holds. `mayScroll` throws if this is no moment to scroll. */
export async function requireWholeText(field: Element, mayScroll?: () => void): Promise<void> {
  const context = editContextOf(field);
  const bare = (text: string): string => text.replace(/\s/g, "");
  if (collectsKeys(field) || (context && bare(context.text) !== bare(field.textContent))) throw incomplete();
  if (!context && !isEditable(field) && !field.hasAttribute("contenteditable")) return;
  const scroller = [...lineage(field)].slice(0, mostLevels).find(scrolls);
  const blank = blankOutOfView(field, scroller);
  if (!blank) return;
  // A tab in the background draws nothing when it is scrolled.
  const screens = (blank.bottom - blank.top) / innerHeight;
  if (screens > (document.hidden ? 1 : 3)) throw incomplete();
  mayScroll?.();
  if (await drawsMoreAt(blank, field, scroller)) throw incomplete();
}

function scrolls(element: Element): boolean {
  return (
    !isWholePage(element) &&
    element !== element.ownerDocument.body &&
    element.scrollHeight > element.clientHeight + leastBlank &&
    getComputedStyle(element).overflowY !== "visible"
  );
}

function viewOf(field: Element, scroller: Element | undefined): Stretch {
  const { innerHeight } = windowOf(field);
  const { top, bottom } = scroller?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
  return { top, bottom };
}

/** The tallest stretch in or next to the field that is out of view, and has nothing in it: room for lines that are not drawn. */
function blankOutOfView(field: Element, scroller: Element | undefined): Stretch | undefined {
  const scope = scroller ?? field;
  const view = viewOf(field, scroller);
  const start = scope.getBoundingClientRect().top - (scroller?.scrollTop ?? 0);
  const end = start + scope.scrollHeight;
  if (view.top - start < leastBlank && end - view.bottom < leastBlank) return undefined;
  const own = field === scope ? { top: start, bottom: end } : field.getBoundingClientRect();
  const filled = [view, { top: end, bottom: end }, ...contentOf(scope)].sort((a, b) => a.top - b.top);
  let tallest: Stretch | undefined;
  let reached = start;
  for (const { top, bottom } of filled) {
    const isNear = top > own.top - leastBlank && reached < own.bottom + leastBlank;
    const height = Math.min(top, end) - reached;
    if (isNear && height > (tallest ? tallest.bottom - tallest.top : leastBlank))
      tallest = { top: reached, bottom: reached + height };
    reached = Math.max(reached, bottom);
  }
  return tallest;
}

function* contentOf(scope: Element): Generator<Stretch> {
  const root = scope.ownerDocument;
  const range = root.createRange();
  const walker = root.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (isText(node)) range.selectNodeContents(node);
    else if (!(node as Element).matches(drawnWithoutText) && !(node as Element).localName.includes("-")) continue;
    const box = (isText(node) ? range : (node as Element)).getBoundingClientRect();
    if (box.height > 0) yield box;
  }
}

/** Scrolls to the stretch and back, and says whether the field's text changed on the way. */
async function drawsMoreAt(blank: Stretch, field: Element, scroller: Element | undefined): Promise<boolean> {
  const moved = scroller ?? field.ownerDocument.scrollingElement;
  if (!moved || document.hidden) return false;
  const view = viewOf(field, scroller);
  const [before, { scrollTop }] = [field.textContent, moved];
  const scrollTo = async (top: number): Promise<void> => {
    moved.scrollTo({ top, behavior: "instant" });
    for (let frame = 0; frame < 3; frame++) await nextFrame();
  };
  await scrollTo(scrollTop + (blank.top + blank.bottom - view.top - view.bottom) / 2);
  const changed = field.textContent !== before;
  await scrollTo(scrollTop);
  return changed;
}
