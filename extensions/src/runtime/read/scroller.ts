// What scrolls a list: the browser, or the page's own script, which hides the overflow and follows the wheel.
import { scrollersAround } from "../act/reach";
import { wheelEvent } from "../act/synthetic/events";
import { allMatching, scopesBelow, within } from "../dom/tree";
import { nextFrame } from "../until";

export interface Scroller {
  element: Element;
  /** How far it is scrolled. It is negative in a list that starts at its bottom. */
  top(): number;
  contentHeight(): number;
  scrollTo(top: number): void | Promise<void>;
}

const lists = "[role=list], [role=listbox], [role=tree], [role=grid], [role=treegrid], [role=table], [role=feed]";

/** Of the scrollers in the element, the one that holds the most; failing that, the one around it. */
export function scrollerOf(root: Element): Scroller {
  const inside = [root, ...[root, ...scopesBelow(root, true)].flatMap((scope) => [...scope.querySelectorAll("*")])];
  const room = (element: Element): number => (element.scrollHeight - element.clientHeight) * element.clientWidth;
  const [largest] = inside.filter(scrollsNatively).sort((a, b) => room(b) - room(a));
  const [scripted] = largest ? [] : inside.filter(scrollsByScript).sort((a, b) => b.clientHeight - a.clientHeight);
  if (scripted) return byWheel(scripted);
  const element = largest ?? scrollersAround(root).find(scrollsNatively) ?? root.ownerDocument.scrollingElement ?? root;
  return {
    element,
    top: () => element.scrollTop,
    contentHeight: () => element.scrollHeight,
    scrollTo: (top) => element.scrollTo({ top, behavior: "instant" }),
  };
}

function scrollsNatively(element: Element): boolean {
  if (element.scrollHeight <= element.clientHeight + 1 || element.clientHeight === 0) return false;
  if (element === element.ownerDocument.scrollingElement) return true;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && !element.matches("textarea, select");
}

/** Only a list that has more rows gets the wheel, which elsewhere could zoom, or turn a picker to another value. */
function scrollsByScript(element: Element): boolean {
  const content = element.firstElementChild;
  return (
    element.clientHeight > 50 &&
    (content?.getBoundingClientRect().height ?? 0) > element.clientHeight + 1 &&
    getComputedStyle(element).overflowY === "hidden" &&
    [element, element.parentElement, content].some(
      (list) => list && list.role !== "listbox" && undrawnLists(list).includes(list),
    )
  );
}

function byWheel(element: Element): Scroller {
  const content = (): DOMRect => (element.firstElementChild ?? element).getBoundingClientRect();
  const top = (): number => element.getBoundingClientRect().top + element.clientTop - content().top;
  /** Each page has its own idea of how far the wheel goes. */
  let pace = 1;
  return {
    element,
    top,
    contentHeight: () => content().height,
    async scrollTo(wanted) {
      const goal = Math.max(0, Math.min(wanted, content().height - element.clientHeight));
      for (let turns = 0, from = top(); turns < 8 && Math.abs(goal - from) > 1; turns++, from = top()) {
        const deltaY = (goal - from) / pace;
        element.dispatchEvent(wheelEvent(element, { deltaY }));
        await nextFrame();
        if (top() === from) return;
        pace = Math.abs((top() - from) / deltaY);
      }
    },
  };
}

/** The lists that say that they have more items than they have drawn. */
export function undrawnLists(root: Element): Element[] {
  const saysMore = (list: Element | null): list is Element => {
    if (!list?.checkVisibility() || !within(root, list)) return false;
    const items = list.querySelectorAll("tr, [role=row], [aria-setsize]");
    return Number(list.ariaRowCount ?? items[0]?.ariaSetSize) > items.length;
  };
  const counted = [...allMatching("[aria-rowcount]", "[aria-setsize]")];
  return [...new Set(counted.map((each) => (each.ariaRowCount ? each : each.closest(lists))))].filter(saysMore);
}
