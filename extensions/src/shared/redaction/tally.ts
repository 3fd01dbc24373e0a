import type { MaskKind } from "../../generated/protocol";

/** Counts what has been masked, so that a result can say so. */
export class Tally {
  readonly #counts = new Map<MaskKind, number>();

  note(kind: MaskKind): void {
    this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + 1);
  }

  /** Returns the function that gives the kinds that have been noted since, if any. */
  fromNow(): () => MaskKind[] | undefined {
    const before = new Map(this.#counts);
    return () => {
      const kinds = [...this.#counts].filter(([kind, count]) => count !== before.get(kind)).map(([kind]) => kind);
      return kinds.length > 0 ? kinds : undefined;
    };
  }
}
