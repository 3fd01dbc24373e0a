import {
  type Aim,
  type Approval,
  operations,
  type Ticket as WireTicket,
  type Write as WireWrite,
} from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import type { Hold } from "../shared/runtime-protocol";
import type { Intent } from "../shared/ui-protocol";
import type { Answer, Approvals } from "./approvals";
import { DocumentGone, type PageDocument, type Wait } from "./document";
import type { Documents } from "./documents";
import { unless } from "./emitter";
import type { Job } from "./job";
import type { Platform } from "./platform";
import { approvalMode, type Question } from "./policy";
import type { Profile } from "./profile";
import type { Share, Shares } from "./shares";
import { type Act, isWrite, sameAct, type Write, writeOf } from "./writes";

const allowanceMs = 10 * 60_000;
/** How long an approved ticket may lie unused. */
const shelfLifeMs = 60_000;
/** An older aim is checked again before any input is sent, so that a Gateway cannot pick its moment. */
const freshAimMs = 100;

export interface Ticket {
  id: string;
  share: Share;
  question: Question;
  write: Write;
  approval: Approval;
  documentId?: string;
  /** Set for a write on an element. */
  document?: PageDocument;
  aim?: Aim;
  aimedAt: number;
  /** A request is using it. */
  busy: boolean;
  misses: number;
  answer?: Promise<Answer>;
  withdrawn: AbortController;
  expiry?: ReturnType<typeof setTimeout>;
}

interface Parts {
  shares: Shares;
  profile: Profile;
  documents: Documents;
  approvals: Approvals;
  platform(): Platform;
}

/** Issues the single-use tickets without which nothing is written. */
export class Tickets {
  readonly #parts: Parts;
  readonly #tickets = new Map<string, Ticket>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.shares.ended.on((ended) => {
      for (const ticket of this.#tickets.values()) if (ticket.share.id === ended.id) this.release(ticket.id);
    });
  }

  async authorize(job: Job, { params, forceApproval }: WireWrite): Promise<WireTicket> {
    const { share, op } = job;
    if (!isWrite(op)) throw new Refusal("invalid_argument", "That operation is not a write.");
    const write = writeOf(op, params, share);
    const question = {
      op,
      allowable: write.allowable,
      willAsk: params.approve === true,
      forced: forceApproval === true,
    };
    const mode = approvalMode(question, share, this.#parts.profile.settings);
    const approval: Approval = { mode, outcome: mode === "asked" ? "pending" : "not_required" };
    const id = crypto.randomUUID();
    const ticket: Ticket = {
      id,
      share,
      question,
      write,
      approval,
      aimedAt: 0,
      busy: false,
      misses: 0,
      withdrawn: new AbortController(),
    };
    this.#tickets.set(id, ticket);
    try {
      if (mode === "asked") await this.#ask(job, ticket);
      else await this.#aim(job, ticket);
      job.signal.throwIfAborted();
    } catch (cause) {
      this.release(id);
      throw cause;
    }
    return onWire(ticket);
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
      const { write, aim, question } = ticket;
      const permitted = write.target ? aim && write.permit(aim) : write.permit();
      const primitives: readonly string[] = operations[question.op].primitives;
      if (!permitted || !primitives.includes(act.primitive) || !sameAct(act, permitted)) {
        throw new Refusal("approval_required", "That is not the write that was approved.", {
          hint: "Ask for it by itself.",
        });
      }
      if (!write.target || Date.now() - ticket.aimedAt > freshAimMs || ticket.document?.isGone)
        await this.#aim(job, ticket);
      this.#checkStillPermitted(ticket);
      job.signal.throwIfAborted();
      const moved = write.target && ticket.aim && !sameAct(act, write.permit(ticket.aim));
      result = moved ? "missed" : await perform(ticket);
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
    clearTimeout(ticket.expiry);
    ticket.withdrawn.abort(
      this.#parts.shares.ending(ticket.share).reason ?? new Refusal("cancelled", "The request was withdrawn."),
    );
    // Input that is on its way keeps its guard. Whoever is using the ticket releases it again afterwards.
    if (ticket.busy) return;
    this.#tickets.delete(id);
    ticket.document?.tell("release", { ticket: id });
  }

  releaseAll(): void {
    for (const id of [...this.#tickets.keys()]) this.release(id);
  }

  #find({ ticket: id, share }: Job): Ticket {
    const ticket = this.#tickets.get(id);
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
  #checkStillPermitted({ question, share, approval, withdrawn }: Ticket): void {
    withdrawn.signal.throwIfAborted();
    if (approvalMode(question, share, this.#parts.profile.settings) === "asked" && approval.outcome !== "allowed")
      throw noTicket();
  }

  async #ask(job: Job, ticket: Ticket): Promise<void> {
    const { approvals, documents, shares } = this.#parts;
    const { share, write } = ticket;
    approvals.refuseIfFull();
    let intent: Intent;
    if (write.target) {
      const hold: Hold = { ticket: ticket.id, target: write.target, need: write.need };
      const held = await documents.withCurrent(share, job, (document, wait) => {
        ticket.document = document;
        return document.call("show", hold, wait);
      });
      intent = write.intent(held);
    } else {
      ticket.documentId = await documents.currentId(share);
      intent = write.intent();
    }
    const offersAllowance = write.allowable && !ticket.question.forced;
    const { origin } = share;
    const view = { agent: job.agent, origin, tabTitle: share.title, intent, offersAllowance };
    ticket.answer = approvals.ask(view, share.tabId, ticket.withdrawn.signal).then((answer) => {
      if (answer === "allowForAWhile" && share.origin === origin)
        shares.update(share, { allowedUntil: Date.now() + allowanceMs });
      ticket.approval.outcome = "allowed";
      return answer;
    });
    // The outline goes with the window, whether or not the Gateway comes for the answer.
    ticket.answer
      .catch(() => ticket.document?.tell("release", { ticket: ticket.id }))
      .finally(() => this.#shelve(ticket));
  }

  async #aim(job: Job, ticket: Ticket): Promise<void> {
    const { documents, platform } = this.#parts;
    const { share, write } = ticket;
    const seenByUser = ticket.approval.mode === "asked";
    this.#checkStillPermitted(ticket);
    if (!write.target) {
      if (seenByUser && (await documents.currentId(share)) !== ticket.documentId) throw documentChanged();
    } else {
      const hold: Hold = { ticket: ticket.id, target: write.target, need: write.need };
      const aimIn = async (document: PageDocument, wait: Wait): Promise<Aim> => {
        if (seenByUser && document !== ticket.document) throw documentChanged();
        ticket.document = document;
        const trusted = await unless(wait.signal, platform().prepareInput(share));
        const aim = await document.call("aim", hold, wait).catch((cause) => {
          throw seenByUser && cause instanceof DocumentGone ? documentChanged() : cause;
        });
        return { ...aim, trusted };
      };
      ticket.aim = await documents.withCurrent(share, job, aimIn);
      ticket.aimedAt = Date.now();
    }
    if (!ticket.expiry) this.#shelve(ticket);
  }

  #shelve(ticket: Ticket): void {
    if (this.#tickets.has(ticket.id)) ticket.expiry ??= setTimeout(() => this.release(ticket.id), shelfLifeMs);
  }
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
