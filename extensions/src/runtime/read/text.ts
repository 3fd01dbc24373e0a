import type { Appearance } from "../dom/appearance";
import { is } from "../dom/tree";
import { isBlock, type Reader } from "./seen";

/** Text as it is rendered: lines for blocks, an empty line around paragraphs, tabs between cells. */
export class TextReader implements Reader {
  readonly #parts: string[] = [];
  readonly #paragraphGap: number;
  readonly #asTyped: boolean;
  /** The separators that are owed before more text. They are dropped at the end. */
  #breaks = 0;
  #gap = "";
  #lineStart = true;

  /** In an editor a paragraph is one line of the value, so there `paragraphGap` is 1. `asTyped` ignores `text-transform`. */
  constructor(paragraphGap = 2, asTyped = false) {
    this.#asTyped = asTyped;
    this.#paragraphGap = paragraphGap;
  }

  get result(): string {
    return this.#parts.join("");
  }

  enter(element: Element, look: Appearance): boolean {
    if (is(element, "br")) this.#lineBreak(element);
    else this.#boundary(element, look);
    return true;
  }

  leave(element: Element, look: Appearance): void {
    if (look.display === "table-cell") this.#gap = `${this.#gap.replace(" ", "")}\t`;
    else this.#boundary(element, look);
  }

  text(raw: string, { style }: Appearance): void {
    const { whiteSpaceCollapse, textTransform } = style;
    const text = textTransform === "none" || this.#asTyped ? raw : transform(raw, textTransform);
    if (whiteSpaceCollapse === "preserve" || whiteSpaceCollapse === "break-spaces") {
      this.#write(text);
      return;
    }
    const collapsed = text.replace(/[ \t\r\n]+/g, (run) =>
      whiteSpaceCollapse === "collapse" ? " " : run.replace(/[^\n]/g, "") || " ",
    );
    if (collapsed.startsWith(" ")) this.#gap ||= " ";
    this.#write(collapsed.replace(/^ | $/g, ""));
    if (collapsed.endsWith(" ")) this.#gap ||= " ";
  }

  #boundary(element: Element, look: Appearance): void {
    if (!isBlock(look) || look.display === "table-cell") return;
    this.#breaks = Math.max(this.#breaks, is(element, "p") ? this.#paragraphGap : 1);
    this.#gap = "";
  }

  /** A <br> that ends its block only holds the line open. */
  #lineBreak(element: Element): void {
    this.#gap = "";
    if (
      !element.nextSibling &&
      element.parentElement &&
      !getComputedStyle(element.parentElement).display.startsWith("inline")
    ) {
      if (this.#breaks > 0 || this.#lineStart) this.#flush("");
    } else {
      this.#write("\n");
    }
  }

  #write(text: string): void {
    if (text !== "") this.#flush(text);
  }

  #flush(text: string): void {
    const breaks = this.#parts.length > 0 ? "\n".repeat(this.#breaks) : "";
    const atStart = this.#lineStart || this.#breaks > 0;
    this.#parts.push(breaks + (atStart && this.#gap === " " ? "" : this.#gap) + text);
    this.#breaks = 0;
    this.#gap = "";
    this.#lineStart = text === "" || text.endsWith("\n");
  }
}

function transform(text: string, how: string): string {
  if (how === "capitalize") return text.replace(/(?<=^|\s)\p{Ll}/gu, (letter) => letter.toUpperCase());
  return how === "uppercase" ? text.toUpperCase() : how === "lowercase" ? text.toLowerCase() : text;
}
