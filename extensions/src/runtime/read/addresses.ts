import { hostOf, type Scope } from "../dom/tree";
import type { Secrets } from "../secrets";

/** A selector of more steps than this is of no use to anyone. */
const mostSteps = 40;

/** Writes a selector that matches one element only. Like Visibility, it is good for a page that stands still. */
export class Addresses {
  readonly #root: Document;
  readonly #secrets: Secrets;
  readonly #counts = new Map<string, number>();
  readonly #positions = new Map<Element, number>();

  constructor(root: Document, secrets: Secrets) {
    this.#root = root;
    this.#secrets = secrets;
    for (const scope of secrets.scan().filter((scope: Scope) => (scope.ownerDocument ?? scope) === root)) {
      for (const element of scope.querySelectorAll("*")) {
        for (const mark of this.#marksOf(element)) this.#counts.set(mark, (this.#counts.get(mark) ?? 0) + 1);
      }
    }
  }

  of(element: Element): string | undefined {
    if (element.ownerDocument !== this.#root) return undefined;
    const steps: string[] = [];
    for (let next: Element | null = element; next && steps.length < mostSteps; ) {
      const mark = this.#marksOf(next).find((candidate) => this.#counts.get(candidate) === 1);
      if (mark) return [mark, ...steps].join(" > ");
      steps.unshift(`${CSS.escape(next.localName)}:nth-child(${this.#positionOf(next)})`);
      next = next.parentElement ?? (next.parentNode && hostOf(next.parentNode));
    }
    return undefined;
  }

  /** What may single an element out, the most lasting first. Escaping would hide a secret from the scrubber. */
  #marksOf(element: Element): string[] {
    const tag = CSS.escape(element.localName);
    const marks: string[] = [];
    for (const name of ["id", "data-testid", "name"]) {
      const value = element.getAttribute(name);
      if (!value || this.#secrets.scrubber.masks(value)) continue;
      marks.push(name === "id" ? `#${CSS.escape(value)}` : `${tag}[${name}=${CSS.escape(value)}]`);
    }
    return [...marks, tag];
  }

  #positionOf(element: Element): number {
    if (!this.#positions.has(element)) {
      let position = 0;
      for (const sibling of element.parentNode?.children ?? []) this.#positions.set(sibling, ++position);
    }
    return this.#positions.get(element) ?? 1;
  }
}
