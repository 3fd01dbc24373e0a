import type { AnnotateArgs, Annotations as Listed } from "../../generated/protocol";
import { abortable } from "../../shared/emitter";
import { Refusal } from "../../shared/refusal";
import { type KeptNotes, userIsAnnotating } from "../../shared/runtime-protocol";
import type { Share, Shares } from "../tabs/shares";
import type { PageDocument, Wait } from "./document";
import type { Documents } from "./documents";

interface Tab {
  /** What the last runtime had, for the next document of that origin. */
  kept?: KeptNotes & { document: PageDocument };
  opening: number;
  /** Each settles when a write's input has been handled. */
  input: Set<Promise<void>>;
}

/**
 * Carries a tab's annotations over a reload, and keeps an agent's input and the overlay apart. To the page that input is
 * as trusted as the user's, so only never having both at once makes "author: user" true.
 */
export class Annotations {
  readonly #tabs = new WeakMap<Share, Tab>();

  constructor(
    private readonly shares: Shares,
    private readonly documents: Documents,
  ) {
    documents.arrived.on(({ share, document }) => {
      const tab = this.#of(share);
      if (tab.kept?.document.origin === document.origin) {
        const { revision, lastId, notes } = tab.kept;
        document.tell("restoreNotes", { revision, lastId, notes });
      } else {
        tab.kept = undefined;
      }
      document.annotated.on((kept) => (tab.kept = { ...kept, document }));
    });
  }

  async forAgent(share: Share, args: AnnotateArgs, wait: Wait): Promise<Listed> {
    if (share.readOnly && args.action !== "list") {
      throw new Refusal("permission_required", "The user has made this share read-only.", {
        hint: 'Ask the user to press "Annotate this tab" in the popup. Listing annotations still works.',
      });
    }
    const listed = await this.#call(share, args, wait);
    // An agent gets its own words back unscrubbed: whether they were hidden would tell a right guess at a password.
    const notes = this.#of(share).kept?.notes ?? [];
    for (const annotation of listed.annotations)
      if (annotation.author === "agent")
        annotation.comment = notes.find(({ id }) => id === annotation.id)?.comment ?? "";
    return listed;
  }

  /** Says whether it opened. */
  openForUser(share: Share): Promise<boolean> {
    const patienceMs = 10_000;
    const signal = AbortSignal.any([this.shares.ending(share), AbortSignal.timeout(patienceMs)]);
    return this.#call(share, { action: "start" }, { deadline: Date.now() + patienceMs, signal }).then(
      ({ active }) => active,
      () => false,
    );
  }

  /** Refuses while the overlay is open. Otherwise it cannot open until the returned function is called. */
  admitInput(share: Share): () => void {
    const { kept, opening, input } = this.#of(share);
    if (opening > 0 || (kept?.open && !kept.document.isGone)) throw userIsAnnotating();
    const { promise, resolve } = Promise.withResolvers<void>();
    input.add(promise);
    return () => {
      input.delete(promise);
      resolve();
    };
  }

  async #call(share: Share, args: AnnotateArgs, wait: Wait): Promise<Listed> {
    const tab = this.#of(share);
    const opens = Number(args.action === "start");
    tab.opening += opens;
    try {
      if (opens) await abortable(wait.signal, Promise.all(tab.input));
      return await this.documents.withCurrent(share, wait, (document, wait) => document.call("annotate", args, wait));
    } finally {
      tab.opening -= opens;
    }
  }

  #of(share: Share): Tab {
    const tab = this.#tabs.get(share) ?? { opening: 0, input: new Set() };
    this.#tabs.set(share, tab);
    return tab;
  }
}
