import { isSpareInput } from "../dom/code-editors";
import { is } from "../dom/tree";
import type { Appearance } from "../dom/visibility";
import type { Names } from "../names";
import { buttonWords, controlInMarkdown, tickBox } from "./controls";
import { Grid, isDataTable, tablePartOf } from "./grid";
import { Inline, type Mark, withoutLinks } from "./inline";
import { isBlock, keepsLineBreaks, type Reader, type View } from "./seen";

interface Placement {
  /** What stands before the block's first line in Markdown, and before its other lines. */
  lead: string;
  indent: string;
  /** The outermost list or quotation that it is in. */
  within: Element | null;
}

export type BlockContent =
  | { type: "heading"; level: number; text: string }
  | { type: "paragraph"; text: string }
  | { type: "listItem"; depth: number; text: string }
  | { type: "code"; language: string; text: string }
  | { type: "table"; rows: string[][] }
  | { type: "rule" };

export interface Block extends Placement {
  content: BlockContent;
}

/** Deeper nesting is shown at this depth, or the indentation alone would grow with its square. */
const deepestIndent = 12;

const controlTags = new Set(["input", "textarea", "select", "progress", "meter"]);
const tickedRoles = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

const marks = new Map<string, Mark>([
  ...["strong", "b"].map((tag): [string, Mark] => [tag, { kind: "strong" }]),
  ...["em", "i"].map((tag): [string, Mark] => [tag, { kind: "emphasis" }]),
  ...["del", "s"].map((tag): [string, Mark] => [tag, { kind: "struck" }]),
  ...["code", "kbd", "samp"].map((tag): [string, Mark] => [tag, { kind: "code" }]),
]);

/** Turns what a person sees into headings, paragraphs, list items, code and tables, with inline Markdown in them. */
export class BlockReader implements Reader {
  readonly #blocks: Block[] = [];
  readonly #inline = new Inline();
  /** For each open element, what to do when it closes. */
  readonly #closers: ((() => void) | undefined)[] = [];
  /** The open list items and quotations. An item's marker is used up by its first block. */
  readonly #nesting: { marker: string; indent: string; isItem: boolean; within: Element | null }[] = [];
  readonly #counters: (Counter | undefined)[] = [];
  readonly #view: View;
  readonly #names: Names;
  /** Inside a heading or a cell, which are one line whatever they hold. */
  #oneLine = false;
  #code: string[] | undefined;
  #grid: Grid | undefined;

  constructor(view: View, names: Names) {
    this.#view = view;
    this.#names = names;
  }

  get result(): Block[] {
    this.#endParagraph();
    return this.#blocks;
  }

  enter(element: Element, look: Appearance): boolean {
    if (this.#code) {
      if (look.tag === "br" || (isBlock(look) && this.#code.at(-1)?.endsWith("\n") === false)) this.#code.push("\n");
      this.#closers.push(undefined);
      return true;
    }
    if (isBlock(look)) this.#endParagraph();
    // Most elements of a long page only style some words.
    if (look.tag === "span" && !element.hasAttribute("role")) {
      this.#closers.push(undefined);
      return true;
    }
    const leaf = this.#leaf(element, look);
    if (leaf !== undefined) {
      this.#inline.markup(leaf);
      return false;
    }
    this.#closers.push(this.#open(element, look));
    return true;
  }

  leave(_element: Element, look: Appearance): void {
    this.#closers.pop()?.();
    if (!this.#code && isBlock(look)) this.#endParagraph();
  }

  text(text: string, look: Appearance): void {
    if (this.#code) this.#code.push(text);
    else if (!this.#inline.isEmpty || /\S/.test(text))
      this.#inline.text(text, !this.#oneLine && text.includes("\n") && keepsLineBreaks(look));
  }

  /** The Markdown of an element that has no text of its own to read. */
  #leaf(element: Element, look: Appearance): string | undefined {
    switch (look.tag) {
      case "br":
        return this.#oneLine ? " " : "\n";
      case "hr":
        if (!this.#oneLine && this.#sees(look)) this.#push({ type: "rule" });
        return "";
      case "img": {
        const { alt, src } = element as HTMLImageElement;
        return alt.trim() && this.#sees(look) ? Inline.image(this.#names.of(element), src) : "";
      }
      case "iframe":
      case "frame":
        if ((element as HTMLIFrameElement).contentDocument) return undefined;
        return this.#sees(look) ? " [frame of another origin] " : "";
      default:
        if (!controlTags.has(look.tag)) return undefined;
        if (isSpareInput(element)) return "";
        return this.#sees(look) ? ` ${withoutLinks(controlInMarkdown(element, this.#names, this.#view.secrets))} ` : "";
    }
  }

  #sees(look: Appearance): boolean {
    return this.#view.includeHidden || this.#view.visibility.seesBox(look, is(look.element, "input"));
  }

  #open(element: Element, look: Appearance): (() => void) | undefined {
    const { tag } = look;
    const role = element.getAttribute("role");
    const name = (): string => (this.#sees(look) ? this.#names.given(element) : "");
    if (role && tickedRoles.has(role) && this.#sees(look)) {
      const checked = element.ariaChecked === "mixed" ? "mixed" : element.ariaChecked === "true";
      this.#inline.markup(` ${tickBox(checked)} `);
      if (element.ariaLabel && element.textContent.trim() === "") this.#inline.text(`${name()} `, false);
      return undefined;
    }
    const control: Mark | undefined =
      (tag === "a" && linkMark(element as HTMLAnchorElement)) ||
      (tag === "button" || role === "button" ? { kind: "button", words: buttonWords(element) } : undefined);
    if (control) return this.#inline.open(control, name);
    const mark = marks.get(tag);
    if (mark) return this.#inline.open(mark);
    if (this.#oneLine) return undefined;
    if (/^h[1-6]$/.test(tag) || role === "heading") {
      const level = Math.min(6, Number(element.ariaLevel ?? tag[1]) || 2);
      return this.#line((text) => text && this.#push({ type: "heading", level, text }));
    }
    const part = this.#grid && tablePartOf(element);
    if (part === "group") this.#grid?.startGroup();
    if (part === "row") this.#grid?.startRow();
    if (part === "cell") return this.#line((text) => this.#grid?.add(element, text));
    if (is(element, "pre")) return this.#codeBlock(element);
    if (isDataTable(element)) return this.#table();
    if (is(element, "ul") || is(element, "ol")) {
      this.#counters.push(is(element, "ol") ? new Counter(element) : undefined);
      return () => this.#counters.pop();
    }
    if (is(element, "blockquote")) return this.#nest("> ", "> ", false, element);
    if (is(element, "li") || role === "listitem") {
      const counter = this.#counters.at(-1);
      const marker = !counter || look.absent ? "- " : `${counter.numberOf(element)}. `;
      return this.#nest(marker, " ".repeat(marker.length), true, element.parentElement);
    }
    return undefined;
  }

  #line(use: (text: string) => void): () => void {
    this.#endParagraph();
    this.#oneLine = true;
    return () => {
      this.#oneLine = false;
      use(this.#inline.take());
    };
  }

  #table(): () => void {
    const outer = this.#grid;
    const grid = new Grid(false);
    this.#grid = grid;
    return () => {
      this.#grid = outer;
      const rows = grid.filled().filter((row) => row.some(Boolean));
      if (rows.length > 0) this.#push({ type: "table", rows });
    };
  }

  #codeBlock(element: Element): () => void {
    const classes = `${element.className} ${element.firstElementChild?.className}`;
    const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? "";
    const parts: string[] = [];
    this.#endParagraph();
    this.#code = parts;
    return () => {
      this.#code = undefined;
      const text = parts.join("").trimEnd();
      if (text) this.#push({ type: "code", language, text });
    };
  }

  #nest(marker: string, indent: string, isItem: boolean, within: Element | null): () => void {
    this.#endParagraph();
    this.#nesting.push({ marker, indent, isItem, within });
    return () => {
      this.#endParagraph();
      this.#nesting.pop();
    };
  }

  #endParagraph(): void {
    if (this.#oneLine) {
      this.#inline.markup(" ");
      return;
    }
    const text = this.#inline.take();
    if (!text) return;
    const inner = this.#nesting.at(-1);
    const startsItem = inner?.isItem && inner.marker !== inner.indent;
    this.#push(startsItem ? { type: "listItem", depth: this.#counters.length, text } : { type: "paragraph", text });
  }

  #push(content: BlockContent): void {
    const levels = this.#nesting.slice(-deepestIndent);
    const lead = levels.map((level) => level.marker).join("");
    for (const level of levels) level.marker = level.indent;
    const indent = levels.map((level) => level.indent).join("");
    this.#blocks.push({ content, lead, indent, within: this.#nesting[0]?.within ?? null });
  }
}

/** Numbers the items of an ordered list. */
class Counter {
  readonly #step: number;
  #next: number;

  constructor(list: HTMLOListElement) {
    this.#step = list.reversed ? -1 : 1;
    this.#next = list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start;
  }

  numberOf(item: Element): number {
    const number = is(item, "li") && item.hasAttribute("value") ? item.value : this.#next;
    this.#next = number + this.#step;
    return number;
  }
}

function linkMark({ href }: HTMLAnchorElement): Mark | undefined {
  return typeof href === "string" && /^(https?|mailto|tel):/.test(href) ? { kind: "link", href } : undefined;
}
