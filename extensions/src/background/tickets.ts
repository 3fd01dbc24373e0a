import {
  type Aim,
  type Approval,
  type Chunk,
  type ElementRef,
  operations,
  type Ticket as WireTicket,
  type Write as WireWrite,
} from "../generated/protocol";
import { Deadline } from "../shared/deadline";
import { isRefusal, Refusal } from "../shared/refusal";
import { type Bounds, type Held, notCovered } from "../shared/runtime-protocol";
import type { Intent } from "../shared/ui-protocol";
import type { Allowances } from "./allowances";
import type { Answer, Approvals } from "./approvals";
import { DocumentGone, type PageDocument } from "./document";
import type { Documents } from "./documents";
import { unless } from "./emitter";
import type { Frames } from "./frames";
import { aimIn, describeIn, holdIn } from "./holding";
import { type Job, viewOfCaller } from "./job";
import type { Plans } from "./plans";
import type { Platform } from "./platform";
import { approvalMode, type Question } from "./policy";
import type { Profile } from "./profile";
import type { Share, Shares } from "./shares";
import { refuseMaskedText } from "./write-back";
import { contextOf, intentOf, same, writeName, writeOf } from "./writes/table";
import type { Act, Write } from "./writes/write";

/** How long an approved ticket may lie unused. */
const shelfLifeMs = 60_000;
/** An older aim is checked again before any input is sent, so that a Gateway cannot pick its moment. */
const freshAimMs = 100;

export interface Ticket {
  id: string;
  share: Share;
  /** Where the tab was when it was issued. */
  origin: string;
  question: Question;
  write: Write;
  approval: Approval;
  /** The modifiers that were down when it was issued. */
  held: number;
  /** The other origin that the user was told its input would land in. */
  frameOrigin?: string;
  /** What a batch's window said of it. */
  shown?: Intent;
  /** Settles once the browser has handled the input that was sent. */
  sending?: Promise<unknown>;
  documentId?: string;
  /** Set for a write on an element. */
  document?: PageDocument;
  aim?: Aim;
  aimFreshUntil?: Deadline;
  /** A request is using it. */
  busy: boolean;
  misses: number;
  answer?: Promise<Answer>;
  withdrawn: AbortController;
  /** Set while it lies unused. */
  expiry?: { deadline: Deadline; timer: ReturnType<typeof setTimeout> };
}

export interface Parts {
  shares: Shares;
  profile: Profile;
  documents: Documents;
  frames: Frames;
  approvals: Approvals;
  allowances: Allowances;
  platform(): Platform;
}

/** Issues the single-use tickets without which nothing is written. */
export class Tickets {
  readonly #parts: Parts;
  readonly #plans: Plans;
  readonly #tickets = new Map<string, Ticket>();

  constructor(parts: Parts, plans: Plans) {
    this.#parts = parts;
    this.#plans = plans;
    parts.shares.ended.on((ended) => {
      for (const ticket of this.#tickets.values()) if (ticket.share.id === ended.id) this.release(ticket.id);
    });
  }

  async authorize(job: Job, { params, forceApproval, plan }: WireWrite): Promise<WireTicket> {
    const { share } = job;
    const [op, held] = [writeName(job.op), share.held ?? 0];
    const { origin } = share;
    const step = plan === undefined ? undefined : await this.#plans.take(plan, job, op, params);
    const write = await writeOf(op, params, contextOf(this.#parts, share, held, false));
    await refuseMaskedText(job, write, this.#parts.frames);
    const alwaysAsks = write.intent.usersClipboard === true;
    const question = {
      op,
      caller: job,
      allowable: write.allowable,
      willAsk: params.approve === true,
      forced: forceApproval === true || alwaysAsks,
    };
    const needed = approvalMode(question, share, this.#parts);
    const covered = step && !alwaysAsks && (step.forced || !question.forced) && isAsPlanned(step.shown, write);
    const planned = covered && (needed === "asked" || needed === "allowance");
    const mode = planned ? "batch" : needed;
    const approval: Approval = { mode, outcome: planned ? "allowed" : mode === "asked" ? "pending" : "not_required" };
    const id = crypto.randomUUID();
    const ticket: Ticket = {
      id,
      share,
      origin,
      question,
      write,
      approval,
      held,
      frameOrigin: step?.shown.element?.frameOrigin,
      shown: step?.shown,
      busy: false,
      misses: 0,
      withdrawn: new AbortController(),
    };
    this.#tickets.set(id, ticket);
    try {
      // What is stored is read or changed in this document, and in no later one of another origin.
      if (mode === "batch" && write.intent.store) ticket.documentId = await this.#parts.documents.currentId(share);
      if (mode === "asked") await this.#ask(job, ticket);
      else await this.#aimOrAsk(job, ticket);
      job.signal.throwIfAborted();
    } catch (cause) {
      this.release(id);
      throw cause;
    }
    return onWire(ticket);
  }

  async rehearse(job: Job, { params }: WireWrite): Promise<ElementRef> {
    const { share } = job;
    const write = await writeOf(writeName(job.op), params, contextOf(this.#parts, share, 0, true));
    if (!write.spot) throw new Refusal("invalid_argument", "That write has no element.");
    await refuseMaskedText(job, write, this.#parts.frames);
    return this.#parts.frames.within(share, write.spot.frame, job, (venue, wait) =>
      venue.document.call("rehearse", holdIn(venue, "", write), wait),
    );
  }

  /** Passes a part of an approved file to the page runtime, which the page cannot see into. */
  async stage(job: Job, chunk: Chunk): Promise<void> {
    const ticket = this.#take(job);
    try {
      if (!ticket.write.intent.files?.[chunk.file] || !ticket.document) throw noTicket();
      ticket.expiry = void clearTimeout(ticket.expiry?.timer);
      await ticket.document.call("stage", { ticket: ticket.id, chunk }, job).catch((cause) => {
        throw cause instanceof DocumentGone ? documentChanged() : cause;
      });
    } finally {
      ticket.busy = false;
      this.#shelve(ticket);
    }
  }

  async answer(job: Job): Promise<WireTicket> {
    const ticket = this.#find(job);
    job.pause();
    try {
      if (ticket.answer) await unless(job.signal, ticket.answer);
    } catch (cause) {
      this.release(ticket.id);
      throw cause;
    }
    return onWire(ticket);
  }

  async aim(job: Job): Promise<WireTicket> {
    const ticket = this.#take(job);
    try {
      await this.#aim(job, ticket);
      ticket.withdrawn.signal.throwIfAborted();
      ticket.busy = false;
    } catch (cause) {
      ticket.busy = false;
      this.release(ticket.id);
      throw cause;
    }
    return onWire(ticket);
  }

  /**
   * Runs `perform` if the ticket permits exactly this act, and uses the ticket up. Only input that was stopped before it
   * did anything leaves the ticket good for another aim.
   */
  async spend<Result>(
    job: Job,
    act: Act,
    perform: (ticket: Ticket) => Promise<Result | "missed">,
  ): Promise<Result | "missed"> {
    const ticket = this.#take(job);
    let result: Result | "missed" | undefined;
    try {
      const { write, question } = ticket;
      const permitted = permittedBy(ticket);
      const primitives: readonly string[] = operations[question.op].primitives;
      if (!permitted || !primitives.includes(act.primitive) || !same(act, permitted)) {
        throw new Refusal("approval_required", "That is not the write that was approved.", {
          hint: "Ask for it by itself.",
        });
      }
      const screened = ticket.aim?.frameOrigin;
      if (!write.spot || ticket.aimFreshUntil?.passed !== false || ticket.document?.isGone)
        await this.#aim(job, ticket);
      this.#checkStillPermitted(ticket);
      job.signal.throwIfAborted();
      // The Gateway has held the frame of the earlier aim to its policy.
      const unchanged = same(act, permittedBy(ticket)) && ticket.aim?.frameOrigin === screened;
      result = unchanged ? await perform(ticket) : "missed";
      return result;
    } finally {
      ticket.busy = false;
      ticket.aim = undefined;
      if (result !== "missed" || ticket.withdrawn.signal.aborted) this.release(ticket.id);
    }
  }

  /** For a write with no element, which cannot miss. */
  spendOnTab<Result>(job: Job, act: Act, perform: (ticket: Ticket) => Promise<Result>): Promise<Result> {
    return this.spend(job, act, async (ticket) => ({ result: await perform(ticket) })).then(
      (spent) => (spent as { result: Result }).result,
    );
  }

  release(id: string): void {
    const ticket = this.#tickets.get(id);
    if (!ticket) return;
    clearTimeout(ticket.expiry?.timer);
    ticket.withdrawn.abort(
      this.#parts.shares.ending(ticket.share).reason ?? new Refusal("cancelled", "The request was withdrawn."),
    );
    // Input that is on its way keeps its guard. Whoever is using the ticket releases it again afterwards.
    if (ticket.busy) return;
    this.#tickets.delete(id);
    const tell = (): void => ticket.document?.tell("release", { ticket: id });
    if (ticket.sending) ticket.sending.then(tell, tell);
    else tell();
  }

  releaseAll(): void {
    for (const id of [...this.#tickets.keys()]) this.release(id);
  }

  #find({ ticket: id, share }: Job): Ticket {
    const ticket = this.#tickets.get(id);
    if (ticket?.expiry?.deadline.passed) this.release(id);
    if (ticket?.share === share && !ticket.withdrawn.signal.aborted) return ticket;
    throw noTicket();
  }

  #take(job: Job): Ticket {
    const ticket = this.#find(job);
    if (ticket.busy || (ticket.approval.outcome !== "allowed" && ticket.approval.outcome !== "not_required"))
      throw noTicket();
    ticket.busy = true;
    return ticket;
  }

  /** The user may have tightened a switch since the ticket was issued. */
  #checkStillPermitted({ question, share, origin, approval, withdrawn }: Ticket): void {
    withdrawn.signal.throwIfAborted();
    if (approval.outcome === "allowed" && share.origin !== origin) throw documentChanged();
    if (approvalMode(question, share, this.#parts) === "asked" && approval.outcome !== "allowed") throw noTicket();
  }

  /** Only the element can tell that an allowance or a batch does not cover the write. */
  async #aimOrAsk(job: Job, ticket: Ticket): Promise<void> {
    try {
      await this.#aim(job, ticket);
    } catch (cause) {
      if (!isRefusal(cause, "target_changed") || cause.failure.reason !== notCovered) throw cause;
      ticket.approval = { mode: "asked", outcome: "pending" };
      await this.#ask(job, ticket);
    }
  }

  async #ask(job: Job, ticket: Ticket): Promise<void> {
    const { approvals, allowances, documents, frames, shares } = this.#parts;
    const { share, write } = ticket;
    approvals.refuseIfFull();
    let held: Held | undefined;
    if (write.spot) {
      held = await frames.within(share, write.spot.frame, job, async (venue, wait) => {
        ticket.document = venue.document;
        return describeIn(share, venue, await venue.document.call("show", holdIn(venue, ticket.id, write), wait));
      });
      ticket.frameOrigin = held.element.frameOrigin;
    } else {
      ticket.documentId = await documents.currentId(share);
    }
    const intent = intentOf(ticket.question.op, write, held);
    const offersAllowance = write.allowable && !ticket.question.forced;
    const { origin } = share;
    ticket.origin = origin;
    const view = { ...viewOfCaller(job), origin, tabTitle: share.title, intent, offersAllowance };
    ticket.answer = approvals.ask(view, share.tabId, ticket.withdrawn.signal).then((answer) => {
      if (answer === "allowForAWhile" && share.origin === origin && !shares.ending(share).aborted)
        allowances.grant(share, job);
      ticket.approval.outcome = "allowed";
      return answer;
    });
    // The outline goes with the window, whether or not the Gateway comes for the answer.
    ticket.answer
      .catch(() => ticket.document?.tell("release", { ticket: ticket.id }))
      .finally(() => this.#shelve(ticket));
  }

  async #aim(job: Job, ticket: Ticket): Promise<void> {
    const { documents, frames } = this.#parts;
    const { share, write, held, approval } = ticket;
    const seenByUser = approval.mode === "asked";
    this.#checkStillPermitted(ticket);
    if (!write.spot) {
      if (seenByUser && (await documents.currentId(share)) !== ticket.documentId) throw documentChanged();
      write.check?.();
    } else {
      const aim = await frames.within(share, write.spot.frame, job, (venue, wait) => {
        if (seenByUser && venue.document !== ticket.document) throw documentChanged();
        ticket.document = venue.document;
        const hold = { ...holdIn(venue, ticket.id, write), bounds: boundsOf(ticket) };
        return aimIn(this.#parts, share, venue, hold, wait).catch((cause) => {
          throw seenByUser && cause instanceof DocumentGone ? documentChanged() : cause;
        });
      });
      const { frameOrigin } = aim;
      if ((seenByUser || approval.mode === "batch") && frameOrigin && frameOrigin !== ticket.frameOrigin) {
        throw new Refusal(
          "target_changed",
          "The input would land in a frame of another origin, which the user was not told of.",
          {
            hint: "Run this step by itself.",
          },
        );
      }
      ticket.aim = { ...aim, held };
      ticket.aimFreshUntil = new Deadline(freshAimMs);
    }
    if (!ticket.expiry) this.#shelve(ticket);
  }

  #shelve(ticket: Ticket): void {
    if (!this.#tickets.has(ticket.id)) return;
    ticket.expiry ??= {
      deadline: new Deadline(shelfLifeMs),
      timer: setTimeout(() => this.release(ticket.id), shelfLifeMs),
    };
  }
}

function boundsOf({ approval, write, shown }: Ticket): Bounds | undefined {
  if (approval.mode === "batch") return { kind: "shown", element: shown?.element, to: shown?.to };
  if (approval.mode !== "allowance" || !write.spot) return undefined;
  const { key, pressesEnter, button } = write.intent;
  const clicks = write.need.kind === "click" && button !== "right";
  return { kind: "origin", activates: clicks || key === "Enter" || key === " " || pressesEnter === true };
}

/** The history and the clipboard may have changed since a batch's window, or were not known to it. */
function isAsPlanned(shown: Intent, write: Write): boolean {
  const { url, text } = write.intent;
  if (shown.text !== undefined && shown.text !== text) return false;
  if (write.spot || write.act.primitive !== "navigation") return true;
  return shown.url === undefined ? write.allowable : shown.url === url;
}

/** The runtime's input and the browser's do not stand for each other: in a frame, their coordinates differ. */
function permittedBy({ write, aim }: Ticket): Act | undefined {
  if (!write.spot) return write.act;
  const input = aim && !aim.done && write.permit(aim);
  return input ? { ...input, trusted: aim.trusted && input.primitive !== "edit" } : undefined;
}

function onWire({ id, approval, aim }: Ticket): WireTicket {
  return { id, approval, aim };
}

function noTicket(): Refusal {
  return new Refusal("approval_required", "This write has no valid approval.", { hint: "Run the command again." });
}

function documentChanged(): Refusal {
  return new Refusal("target_changed", "The tab has loaded another page since the user was asked.");
}
