import { Refusal } from "../shared/refusal";
import { isLive } from "./dom/tree";
import { isSameRow, rowTextOf, watchRow } from "./rows";

interface Entry {
  number: number;
  row: string;
}

/** Names elements for an agent. Numbers go on from the tab's earlier documents, so an old ref never fits a new element. */
export class Refs {
  last = 0;
  readonly #entries = new WeakMap<Element, Entry>();
  readonly #elements = new Map<number, WeakRef<Element>>();
  #sweepAt = 10_000;

  of(element: Element): string {
    const row = rowTextOf(element);
    let entry = this.#entries.get(element);
    if (!entry || (entry.row !== row && !isSameRow(entry.row, element))) {
      entry = { number: ++this.last, row };
      this.#entries.set(element, entry);
      this.#elements.set(entry.number, new WeakRef(element));
      if (this.#elements.size > this.#sweepAt) this.#sweep();
    }
    entry.row = row;
    return `@e${entry.number}`;
  }

  element(ref: string): Element {
    const number = Number(ref.slice(2));
    const element = this.#elements.get(number)?.deref();
    if (!element || !isLive(element)) throw new Refusal("stale_ref", "The ref's element is not on the page any more.");
    const entry = this.#entries.get(element);
    if (entry?.number !== number || !isSameRow(entry.row, element)) {
      void watchRow(element); // If a counter is the cause, the next ref will last.
      throw new Refusal("stale_ref", "The row that the ref's element was in shows something else now.");
    }
    return element;
  }

  #sweep(): void {
    for (const [number, weak] of this.#elements) {
      const element = weak.deref();
      if (!element || this.#entries.get(element)?.number !== number) this.#elements.delete(number);
    }
    this.#sweepAt = Math.max(this.#sweepAt, 2 * this.#elements.size);
  }
}
