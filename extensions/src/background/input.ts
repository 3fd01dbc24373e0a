import type { Effects, FieldKind, KeyStep, PointerStep, SetOff } from "../generated/protocol";
import { isRefusal, Refusal } from "../shared/refusal";
import type { Input, Landing } from "../shared/runtime-protocol";
import type { Annotations } from "./annotations";
import { DocumentGone, type PageDocument } from "./document";
import { unless } from "./emitter";
import type { Job } from "./job";
import { scrub } from "./outbound";
import type { Platform } from "./platform";
import type { Shares } from "./shares";
import { type Recording, type TabEvents, wasAborted } from "./tab-events";
import type { Ticket, Tickets } from "./tickets";
import { same } from "./writes/table";
import type { ElementWrite } from "./writes/write";

/** The page's own listeners on the window may see input that is stopped, so it is not tried for ever. */
const mostMisses = 5;
/** A new tab is reported a moment after the click that opens it, and never if the browser blocks it. */
const openingMs = 1000;

/** A person rests before letting go of a drag. Libraries ignore moves for a moment after they have made way for one. */
const restMs = 60;

/** Long input is sent in parts, so that what the first did to the page can stop the rest. */
const keysAtOnce = 40;

function isDrag(input: Input): boolean {
  return input.primitive === "pointer" && input.steps.some(({ action, button }) => action === "move" && button !== "");
}

/** The index at which each part of the input ends. */
function endsOf(input: Input, trusted: boolean, field: FieldKind | undefined): number[] {
  if (input.primitive === "edit") return [0];
  const { length } = input.steps;
  if (field === "code") return [length]; // It is given the text in one piece.
  const ends = (step: KeyStep | PointerStep, end: number): boolean =>
    "key" in step
      ? step.action === "keyup" && (end % keysAtOnce === 0 || step.key === "Enter" || step.key === "Tab")
      : // Pipelined, a drag's moves would be merged into one.
        trusted && isDrag(input);
  return input.steps.flatMap((step, i) => (i + 1 === length || ends(step, i + 1) ? [i + 1] : []));
}

/** Sends a write's input, and reports only what the page saw happen. */
export class InputRunner {
  readonly #shares: Shares;
  readonly #tickets: Tickets;
  readonly #events: TabEvents;
  readonly #annotations: Annotations;
  readonly #platform: () => Platform;

  constructor(shares: Shares, tickets: Tickets, events: TabEvents, annotations: Annotations, platform: () => Platform) {
    this.#annotations = annotations;
    this.#platform = platform;
    this.#shares = shares;
    this.#tickets = tickets;
    this.#events = events;
  }

  /** `sendTrusted` has the browser give a range of the steps. Without it, the page runtime does. */
  async run(job: Job, input: Input, sendTrusted?: (from: number, to: number) => Promise<unknown>): Promise<Effects> {
    const trusted = sendTrusted !== undefined;
    const result = await this.#tickets.spend(job, { ...input, trusted }, async (ticket) => {
      const { id } = ticket;
      const document = ticket.document as PageDocument;
      const { clip, leavesHeld, need } = ticket.write as ElementWrite;
      const wait = { deadline: job.deadline, signal: job.patience };
      const sendPart =
        sendTrusted ??
        ((from, to) => {
          const part = input.primitive === "edit" ? input : ({ ...input, steps: input.steps.slice(from, to) } as Input);
          return document.call("perform", { ticket: id, input: part }, wait);
        });
      const ends = endsOf(input, trusted, ticket.aim?.field);
      let sent = 0;
      let over = false;
      const send = async (): Promise<void> => {
        for (const end of ends) {
          if (end === ends.at(-2) && isDrag(input)) await new Promise((resume) => setTimeout(resume, restMs));
          if (sent > 0 && (job.signal.aborted || !(await document.call("proceed", { ticket: id }, wait)).go || over))
            return;
          ticket.sending = sendPart(sent, end);
          sent = end;
          await ticket.sending;
        }
      };
      const { clipboard } = this.#platform();
      if (clip) await clipboard.write(clip);
      else if (need.kind === "keys" && typeof need.pastes === "object" && !same(await clipboard.own(), need.pastes))
        throw new Refusal("target_changed", "The clipboard changed before the paste, so nothing was pasted.");
      const inputIsOver = this.#annotations.admitInput(job.share);
      const recording = this.#events.record(job.share.tabId);
      try {
        const landing = await this.#land(job, ticket, document, recording, send);
        if (landing.arrival === "landed") {
          if (sent !== ends.at(-1)) throw unfinished(input, sent);
          if (leavesHeld !== undefined) this.#shares.remember(job.share, { held: leavesHeld });
          return await this.#effects(job, landing, recording);
        }
        if (landing.arrival === "unseen") {
          throw new Refusal("outcome_unknown", "The input was sent, but the element was not seen to receive it.");
        }
        if (++ticket.misses < mostMisses) return "missed";
        throw new Refusal(
          "action_failed",
          "The element moved or changed each time the input arrived, so the input was stopped.",
        );
      } finally {
        over = true;
        recording.stop();
        Promise.resolve(ticket.sending).then(inputIsOver, inputIsOver);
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

function unfinished(input: Input, sent: number): Refusal {
  const what =
    input.primitive === "keyboard"
      ? `Only the first ${sent / 2} of ${input.steps.length / 2} characters were typed`
      : "The drag was not finished";
  return new Refusal(
    "action_failed",
    `${what}: the page navigated, opened a dialog or moved the focus, or the time ran out.`,
  );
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
    dialog: share.dialog && recording.last("dialog")?.dialog,
  });
}
