// CSS counters and list markers. A browser gives their rules, but never their values.
import { is, parentOf } from "./tree";
import { walk } from "./walk";

export type Side = "::marker" | "::before" | "::after";

interface Instance {
  value: number;
  /** The counter ends with this element. */
  within: Element | null;
}

/** Good for one pass. The page is counted when a counter is first asked for, since most pages have none. */
export class Counters {
  readonly #known = new Map<Document, Map<Element, Partial<Record<Side, Map<string, number[]>>>>>();
  readonly #mayGenerate: (element: Element) => boolean;

  constructor(mayGenerate: (element: Element) => boolean) {
    this.#mayGenerate = mayGenerate;
  }

  /** The values of the nested counters of that name, outermost first. */
  at(element: Element, side: Side, name: string): number[] {
    const root = element.ownerDocument;
    if (!this.#known.has(root)) this.#count(root);
    return this.#known.get(root)?.get(element)?.[side]?.get(name) ?? [0];
  }

  #count(root: Document): void {
    const found = new Map<Element, Partial<Record<Side, Map<string, number[]>>>>();
    const open = new Map<string, Instance[]>();
    const numbers = new ListNumbers();
    const begin = (name: string, within: Element | null): Instance => {
      const instance = { value: 0, within };
      open.set(name, [...(open.get(name) ?? []).filter((outer) => outer.within !== within), instance]);
      return instance;
    };
    const apply = (style: CSSStyleDeclaration, within: Element | null, item?: Element): void => {
      const current = (name: string): Instance => open.get(name)?.at(-1) ?? begin(name, within);
      for (const [name, value] of changesIn(style.counterReset)) begin(name, within).value = value;
      if (item && !style.counterIncrement.includes("list-item")) current("list-item").value = numbers.of(item);
      for (const [name, value] of changesIn(style.counterIncrement)) current(name).value += value;
      for (const [name, value] of changesIn(style.counterSet)) current(name).value = value;
    };
    const generate = (element: Element, side: Side): void => {
      const style = this.#mayGenerate(element) && getComputedStyle(element, side);
      if (!style || style.content === "none" || style.display === "none") return;
      apply(style, element);
      const values = new Map([...open].map(([name, all]) => [name, all.map(({ value }) => value)]));
      found.set(element, { ...found.get(element), [side]: values });
    };
    walk(root.documentElement, {
      enter(element) {
        const style = getComputedStyle(element);
        const { display } = style;
        if (display === "none") return false;
        const item = display === "list-item" ? element : undefined;
        apply(style, parentOf(element), item);
        // Firefox has this reset in a list's style, and Chrome does not.
        if (element.matches("ol, ul, menu") && !style.counterReset.includes("list-item"))
          begin("list-item", element).value = is(element, "ol") ? element.start - 1 : 0;
        if (item) generate(item, "::marker");
        generate(element, "::before");
        return true;
      },
      leave(element) {
        generate(element, "::after");
        for (const all of open.values()) if (all.at(-1)?.within === element) all.pop();
      },
      text() {},
    });
    this.#known.set(root, found);
  }
}

function changesIn(value: string): [name: string, by: number][] {
  return [...value.matchAll(/(\S+) (-?\d+)/g)].map(([, name = "", by]) => [name, Number(by)]);
}

/** Numbers the items of lists, each list in one go. */
export class ListNumbers {
  readonly #numbers = new Map<Element, number>();

  of(item: Element): number {
    const list = item.parentElement;
    if (list && !this.#numbers.has(item)) {
      const items = [...list.children].filter(
        (each) => each === item || getComputedStyle(each).display === "list-item",
      );
      const step = is(list, "ol") && list.reversed ? -1 : 1;
      let next = !is(list, "ol") ? 1 : step < 0 && !list.hasAttribute("start") ? items.length : list.start;
      for (const each of items) {
        if (is(each, "li") && each.hasAttribute("value")) next = each.value;
        this.#numbers.set(each, next);
        next += step;
      }
    }
    return this.#numbers.get(item) ?? 1;
  }

  /** What stands before a list item, unless that is a bullet, nothing, or generated text. */
  markerOf(item: Element, { display, listStyleType }: CSSStyleDeclaration): string | undefined {
    if (display !== "list-item" || /^(disc|circle|square|none|disclosure-\w+)$/.test(listStyleType)) return undefined;
    if (getComputedStyle(item, "::marker").content !== "normal") return undefined;
    return listStyleType.startsWith('"')
      ? listStyleType.slice(1, -1).trim() || undefined
      : `${numeral(this.of(item), listStyleType)}.`;
  }
}

const romans = Object.entries({
  ...{ m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50 },
  ...{ xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 },
});

/** A style that is not known here is written in digits. */
export function numeral(number: number, style = "decimal"): string {
  const [, size, kind] = /^(lower|upper)-(alpha|latin|roman)$/.exec(style) ?? [];
  if (!kind || number < 1 || number > 3999) return String(number).padStart(style.endsWith("zero") ? 2 : 0, "0");
  let [text, left] = ["", number];
  if (kind === "roman") {
    for (const [letters, worth] of romans) for (; left >= worth; left -= worth) text += letters;
  } else {
    for (; left > 0; left = Math.floor((left - 1) / 26)) text = String.fromCharCode(97 + ((left - 1) % 26)) + text;
  }
  return size === "upper" ? text.toUpperCase() : text;
}
