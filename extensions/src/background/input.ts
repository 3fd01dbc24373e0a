import type { Effects, SetOff } from "../generated/protocol";
import { isRefusal, Refusal } from "../shared/refusal";
import type { Input, Landing } from "../shared/runtime-protocol";
import { DocumentGone, type PageDocument } from "./document";
import { unless } from "./emitter";
import type { Job } from "./job";
import { type Shares, scrub } from "./shares";
import { type Recording, type TabEvents, wasAborted } from "./tab-events";
import type { Ticket, Tickets } from "./tickets";

/** The page's own listeners on the window may see input that is stopped, so it is not tried for ever. */
const mostMisses = 5;
/** A new tab is reported a moment after the click that opens it, and never if the browser blocks it. */
const openingMs = 1000;

/** Sends a write's input, and reports only what the page saw happen. */
export class InputRunner {
  readonly #shares: Shares;
  readonly #tickets: Tickets;
  readonly #events: TabEvents;

  constructor(shares: Shares, tickets: Tickets, events: TabEvents) {
    this.#shares = shares;
    this.#tickets = tickets;
    this.#events = events;
  }

  /** `sendTrusted` has the browser give the input. Without it, the page runtime does. */
  async run(job: Job, input: Input, sendTrusted?: () => Promise<unknown>): Promise<Effects> {
    const trusted = sendTrusted !== undefined;
    const result = await this.#tickets.spend(job, input, async (ticket) => {
      const document = ticket.document as PageDocument;
      const send =
        sendTrusted ??
        (() =>
          document.call("perform", { ticket: ticket.id, input }, { deadline: job.deadline, signal: job.patience }));
      const recording = this.#events.record(job.share.tabId);
      try {
        const landing = await this.#land(job, ticket, document, recording, send);
        if (landing.arrival === "landed") return await this.#effects(job, landing, recording);
        if (landing.arrival === "unseen") {
          throw new Refusal("outcome_unknown", "The input was sent, but the element was not seen to receive it.");
        }
        if (++ticket.misses < mostMisses) return "missed";
        throw new Refusal(
          "action_failed",
          "The element moved or changed each time the input arrived, so the input was stopped.",
        );
      } finally {
        recording.stop();
      }
    });
    return result === "missed" ? { missed: true, trusted } : { ...result, trusted };
  }

  async #land(
    job: Job,
    { id }: Ticket,
    document: PageDocument,
    recording: Recording,
    send: () => Promise<unknown>,
  ): Promise<Landing> {
    let landed = false;
    const unasked = Promise.withResolvers<Landing>();
    const stopListening = document.landed.on(({ ticket, landing }) => {
      landed ||= ticket === id;
      if (ticket === id && landing) unasked.resolve(landing);
    });
    // The browser never says that the input has been handled if a dialog holds up the page, or the page goes.
    const over = new AbortController();
    const signal = AbortSignal.any([job.patience, over.signal, document.gone]);
    void recording.until(() => recording.has("dialog"), signal).then(() => over.abort());
    try {
      const settle = (): Promise<Landing> =>
        document.call("settle", { ticket: id }, { deadline: job.deadline, signal });
      return await Promise.race([unasked.promise, unless(signal, send()).then(settle)]);
    } catch (cause) {
      const pageIsGone = cause instanceof DocumentGone || document.isGone || !(cause instanceof Refusal);
      if (recording.has("dialog") && !landed) await new Promise((resume) => setTimeout(resume, 50)); // Its word comes by another channel.
      if (landed && (pageIsGone || recording.has("dialog")))
        return { arrival: "landed", leaving: !recording.has("dialog") };
      if (pageIsGone) return { arrival: "unseen" };
      if (!isRefusal(cause, "timeout")) throw cause;
      if (landed) return { arrival: "landed", warning: "The page received the input, and has not responded since." };
      throw new Refusal("outcome_unknown", "The input was sent, but the page has stopped responding.");
    } finally {
      stopListening();
      over.abort();
    }
  }

  async #effects(job: Job, landing: Landing, recording: Recording): Promise<Omit<Effects, "trusted">> {
    const ending = this.#shares.ending(job.share);
    const inTime = AbortSignal.any([job.patience, ending]);
    const arrived =
      !landing.leaving ||
      (await recording.until(() => recording.has("committed", "failed", "dialog", "closed"), inTime));
    if (landing.opening)
      await recording.until(
        () => recording.has("openedTab"),
        AbortSignal.any([inTime, AbortSignal.timeout(openingMs)]),
      );
    const failure = recording.last("failed")?.error;
    const setOff: SetOff = {
      ...setOffBy(job, recording, ending),
      loading: !arrived && !ending.aborted,
      warning:
        failure && !wasAborted(failure) ? `The page that this led to did not load: ${failure}.` : landing.warning,
    };
    if (landing.movedTo && !ending.aborted) Object.assign(setOff, { navigated: true, url: landing.movedTo });
    return { ...setOff, field: landing.field };
  }
}

/** Once the share has ended, this says that and nothing of where the tab went. */
export function setOffBy({ share }: Job, recording: Recording, ending: AbortSignal): SetOff {
  const openedTab = recording.has("openedTab");
  const navigated = recording.has("committed", "movedWithin");
  if (ending.aborted) {
    return {
      openedTab,
      shareEnded: true,
      navigated: navigated || (ending.reason as Refusal).failure.reason === "origin_changed",
    };
  }
  return scrub(share, {
    openedTab,
    navigated,
    url: navigated ? share.url : undefined,
    dialog: recording.last("dialog")?.dialog,
  });
}
