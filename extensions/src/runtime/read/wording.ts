import type { Appearance } from "../dom/appearance";
import { is } from "../dom/tree";
import { buttonLabel, collapse } from "../names";
import type { Page } from "../page";
import { isBlock, type Reader, readSeen, type View, viewOf } from "./seen";
import { TextReader } from "./text";

/** An element's part of the wording. */
export interface Span {
  element: Element;
  parent: Span | undefined;
  start: number;
  end: number;
}

/** All that a person can read below an element as one line, so that one search covers every element in it. */
export class Wording implements Reader {
  readonly line: string;
  /** Each element that has text, after those inside it. */
  readonly spans: Span[] = [];
  readonly #view: View;
  readonly #parts: string[] = [];
  #open: Span | undefined;
  #length = 0;
  #spaced = true;

  constructor(root: Element, view: View) {
    this.#view = view;
    readSeen(root, view, this);
    this.line = this.#parts.join("");
  }

  enter(element: Element, look: Appearance): boolean {
    if (isBlock(look) || is(element, "br")) this.text(" ");
    this.#open = { element, parent: this.#open, start: this.#length, end: this.#length };
    if (is(element, "input") && this.#view.visibility.seesBox(look)) {
      this.text(` ${this.#view.secrets.scrubber.text(buttonLabel(element))} `);
    }
    return true;
  }

  leave(_element: Element, look: Appearance): void {
    const span = this.#open as Span;
    span.end = this.#length;
    if (span.end > span.start) this.spans.push(span);
    this.#open = span.parent;
    if (isBlock(look)) this.text(" ");
  }

  text(raw: string): void {
    const collapsed = raw.replace(/\s+/g, " ");
    const text = this.#spaced ? collapsed.trimStart() : collapsed;
    if (text === "") return;
    this.#parts.push(text);
    this.#length += text.length;
    this.#spaced = text.endsWith(" ");
  }
}

/** Whether the page shows the text, as it is written or as its styles capitalise it. */
export function showsText(page: Page, frame: string | undefined, text: string): boolean {
  const root = page.one({ frame });
  const view = viewOf(page);
  const wanted = collapse(text);
  const line = page.secrets.scrubber.text(new Wording(root, view).line);
  if (line.includes(wanted)) return true;
  if (!line.toUpperCase().includes(wanted.toUpperCase())) return false;
  const rendered = new TextReader();
  readSeen(root, view, rendered);
  return collapse(rendered.result).includes(wanted);
}
