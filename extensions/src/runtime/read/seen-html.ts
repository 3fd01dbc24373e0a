import type { Secrets } from "../secrets";
import { escaped, openingTag, voidTags } from "./html";
import type { Reader } from "./seen";

/** The HTML of what a person can see, as it is drawn. It is what a plugin makes Markdown of. */
export class SeenHtmlReader implements Reader {
  readonly #parts: string[] = [];
  readonly #secrets: Secrets;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  get result(): string {
    return this.#parts.join("");
  }

  enter(element: Element): boolean {
    this.#parts.push(openingTag(element, this.#secrets));
    return true;
  }

  leave({ localName }: Element): void {
    if (!voidTags.has(localName)) this.#parts.push(`</${localName}>`);
  }

  text(text: string): void {
    this.#parts.push(escaped(text, this.#secrets));
  }
}
