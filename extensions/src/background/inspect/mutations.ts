import type { Documents } from "../page/documents";
import type { Share, Shares } from "../tabs/shares";
import type { Journals } from "./journal";

/** Longer than a Gateway's request for a stream's events stays open. */
const interestMs = 30_000;
const askForMs = 5000;

/** Notes a tab's changes of the DOM in its journal, for as long as a stream goes on asking. */
export class Mutations {
  readonly #wantedUntil = new Map<Share, number>();

  constructor(
    private readonly shares: Shares,
    private readonly documents: Documents,
    private readonly journals: Journals,
  ) {}

  follow(share: Share): void {
    const running = this.#wantedUntil.has(share);
    this.#wantedUntil.set(share, Date.now() + interestMs);
    // A dialog or an error page ends this, and the stream's next request starts it again.
    if (!running)
      void this.#run(share)
        .catch(() => {})
        .finally(() => this.#wantedUntil.delete(share));
  }

  async #run(share: Share): Promise<void> {
    while (Date.now() < (this.#wantedUntil.get(share) ?? 0)) {
      const wait = { deadline: Date.now() + askForMs, signal: this.shares.ending(share) };
      const changes = await this.documents.withCurrent(share, wait, (document, wait) =>
        document.call("mutations", {}, wait),
      );
      if (changes.within.length > 0) this.journals.of(share).add({ type: "dom", changes });
    }
  }
}
