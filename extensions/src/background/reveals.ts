// Credentials are given only as a write would be allowed. Through Cloud, so are a field's value and a response's body.
import type { Approval, Disclosure, GetArgs, Revealed, Target, Ticket as WireTicket } from "../generated/protocol";
import { Deadline } from "../shared/deadline";
import { matchesGlob } from "../shared/glob";
import { Refusal } from "../shared/refusal";
import type { ElementView, Intent } from "../shared/ui-protocol";
import { unless } from "./emitter";
import { describeIn } from "./holding";
import { type Caller, isSameCaller, type Job, viewOfCaller } from "./job";
import type { Share } from "./shares";
import type { Parts } from "./tickets";
import { same } from "./writes/table";

/** How long an approval may lie unused, beyond the time that its command may wait. */
const shelfLifeMs = 60_000;

interface Reveal {
  share: Share;
  origin: string;
  caller: Caller;
  /** Set once the user has allowed it. */
  usableUntil?: Deadline;
  what: Revealed;
  /** The pattern that a body's address has to match. */
  url: string;
  /** For credentials: what `get` may give. */
  property: string;
  /** For a field or credentials: what the user was shown, and in which document. */
  shown?: { target: Target; element: ElementView; documentId: string | undefined; address: string };
  approval: Approval;
  answer?: Promise<unknown>;
  withdrawn: AbortController;
}

/** Asks the user about one such read, and lets exactly that one through. */
export class Reveals {
  readonly #parts: Parts;
  readonly #reveals = new Map<string, Reveal>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether the request may have values only with the user's approval. */
  guards({ withhold }: Job): boolean {
    const { cloud, settings } = this.#parts.profile;
    return withhold || (cloud !== undefined && settings.askBeforeWrite);
  }

  has(id: string): boolean {
    return this.#reveals.has(id);
  }

  async ask(job: Job, { what, url, property, name, forceApproval, ...target }: Disclosure): Promise<WireTicket> {
    const { approvals, shares } = this.#parts;
    const { share } = job;
    const id = crypto.randomUUID();
    if (!forceApproval && !(what === "credentials" ? this.#guardsCredentials(job) : this.guards(job)))
      return { id, approval: { mode: "off", outcome: "not_required" } };
    // With no element, the window can name only the top page's address or title.
    const named = target.selector !== undefined || target.ref !== undefined;
    if (
      what === "credentials" &&
      !named &&
      (target.frame !== undefined || (property !== "url" && property !== "title"))
    )
      throw new Refusal("invalid_argument", "--reveal needs an element here, for the user to be shown.");
    const shown = what === "body" ? undefined : await this.#look(job, target);
    job.signal.throwIfAborted();
    const reveal: Reveal = {
      ...{
        share,
        origin: share.origin,
        caller: job,
        what,
        url: String(url || "*"),
        property: propertyOf({ property, name }),
        shown,
      },
      ...{ approval: { mode: "asked", outcome: "pending" }, withdrawn: new AbortController() },
    };
    const element = shown?.element.locator === "" ? undefined : shown?.element;
    const intent: Intent =
      what === "credentials"
        ? { op: "read credentials", element, item: reveal.property }
        : shown
          ? { op: "read field", element: shown.element }
          : { op: "read body", item: reveal.url };
    const view = { ...viewOfCaller(job), origin: share.origin, tabTitle: share.title, intent, offersAllowance: false };
    const patience = job.deadline - Date.now();
    reveal.answer = approvals
      .ask(view, share.tabId, AbortSignal.any([reveal.withdrawn.signal, shares.ending(share)]))
      .then(() => {
        reveal.approval.outcome = "allowed";
        reveal.usableUntil = new Deadline(patience + shelfLifeMs);
      });
    reveal.answer.catch(() => {}).finally(() => setTimeout(() => this.release(id), patience + shelfLifeMs));
    this.#reveals.set(id, reveal);
    return { id, approval: reveal.approval };
  }

  async answer(job: Job): Promise<WireTicket> {
    const reveal = this.#reveals.get(job.ticket);
    if (!reveal?.answer || reveal.share !== job.share) throw notAllowed();
    job.pause();
    try {
      await unless(job.signal, reveal.answer);
    } catch (cause) {
      this.release(job.ticket);
      throw cause;
    }
    return { id: job.ticket, approval: reveal.approval };
  }

  /** Comes before every call of the page runtime. If the call may give credentials, it says of which document. */
  async admitCall(
    job: Job,
    call: string,
    args: Partial<GetArgs>,
  ): Promise<{ documentId: string | undefined } | undefined> {
    const { share } = job;
    if (call === "get" && args.reveal === true) {
      if (this.#guardsCredentials(job))
        return this.#admit(job, args, ({ what, property }) => what === "credentials" && property === propertyOf(args));
      return { documentId: await this.#parts.documents.currentId(share) };
    }
    const givesValue = call === "draft" || (call === "get" && /value$/.test(String(args.property)));
    if (givesValue && this.guards(job)) await this.#admit(job, args, ({ what }) => what === "field");
    return undefined;
  }

  #guardsCredentials(job: Job): boolean {
    return this.guards(job) || this.#parts.profile.settings.askBeforeWrite || job.share.readOnly;
  }

  async #admit(job: Job, args: Target, fits: (reveal: Reveal) => boolean): Promise<{ documentId: string }> {
    const { shown } = this.#spend(job, (reveal) => fits(reveal) && same(reveal.shown?.target, targetOf(args)));
    const now = await this.#look(job, args);
    // What was shown only by its locator may have appeared since.
    if (
      !shown?.documentId ||
      now.documentId !== shown.documentId ||
      now.address !== shown.address ||
      (shown.element.role !== "unknown" && !same(now.element, shown.element))
    )
      throw new Refusal("target_changed", "That is no longer what the user was asked about.");
    return { documentId: shown.documentId };
  }

  admitBody(job: Job, url: string): void {
    if (this.guards(job)) this.#spend(job, (reveal) => reveal.what === "body" && matchesGlob(reveal.url, url));
  }

  release(id: string): void {
    this.#reveals.get(id)?.withdrawn.abort(new Refusal("cancelled", "The request was withdrawn."));
    this.#reveals.delete(id);
  }

  releaseAll(): void {
    for (const id of this.#reveals.keys()) this.release(id);
  }

  #spend(job: Job, fits: (reveal: Reveal) => boolean): Reveal {
    const { share } = job;
    for (const [id, reveal] of this.#reveals) {
      const holds = reveal.share === share && reveal.origin === share.origin && isSameCaller(reveal.caller, job);
      if (holds && reveal.usableUntil?.passed === false && fits(reveal) && this.#reveals.delete(id)) return reveal;
    }
    throw notAllowed();
  }

  async #look(job: Job, given: Target): Promise<NonNullable<Reveal["shown"]>> {
    const { documents, frames } = this.#parts;
    const { share } = job;
    const target = targetOf(given);
    const byLocator: ElementView = { role: "unknown", name: "", locator: target.selector ?? target.ref ?? "" };
    const documentId = await documents.currentId(share);
    if (!byLocator.locator) return { target, documentId, address: share.url, element: byLocator };
    const element = await frames
      .within(share, target.frame, job, async (venue, wait) => {
        const hold = { ticket: "", spot: { ...target, frame: venue.frame }, need: { kind: "hover" } } as const;
        return (await describeIn(share, venue, await venue.document.call("peek", hold, wait))).element;
      })
      .catch(() => byLocator);
    return { target, documentId, address: share.url, element };
  }
}

function targetOf({ selector, ref, frame }: Target): Target {
  return { selector, ref, frame };
}

function propertyOf({ property = "", name }: Partial<GetArgs>): string {
  return name ? `${property} ${name}` : String(property);
}

function notAllowed(): Refusal {
  return new Refusal("approval_required", "This read needs the user's approval.", {
    hint: "Run the command again.",
  });
}
