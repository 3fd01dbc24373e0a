import type { Approval, Plan as WirePlan, Ticket as WireTicket } from "../generated/protocol";
import { Deadline } from "../shared/deadline";
import { Refusal } from "../shared/refusal";
import type { Held, Spot } from "../shared/runtime-protocol";
import type { ElementView, Intent, PlannedStep, WriteName } from "../shared/ui-protocol";
import { unless } from "./emitter";
import { describeIn, holdIn } from "./holding";
import { type Caller, isSameCaller, type Job, viewOfCaller } from "./job";
import { approvalMode } from "./policy";
import { type Share, webOrigin } from "./shares";
import type { Parts } from "./tickets";
import { refuseMaskedText } from "./write-back";
import { contextOf, intentOf, same, writeName, writeOf } from "./writes/table";
import type { Write } from "./writes/write";

/** How long an approved plan waits for its next step. */
const idleMs = 120_000;
const mostSteps = 200;

/** All that has to be the same when a step runs. */
interface Binding {
  shareId: string;
  origin: string;
  held: number;
  op: WriteName;
  params: Record<string, unknown>;
}

interface Proposed {
  share: Share;
  binding: Binding;
  write: Write;
  mode: Approval["mode"];
  secret: boolean;
  /** An earlier step loads another page, so the elements that are there now are not this step's. */
  moved: boolean;
}

interface Plan {
  steps: { binding: Binding; shown: Intent }[];
  caller: Caller;
  forced: boolean;
  /** Until the first step has run: whether the page is still as the window showed it. */
  isAsShown?(job: Job): Promise<boolean>;
  approval: Approval;
  answer?: Promise<unknown>;
  withdrawn: AbortController;
  expiry?: { deadline: Deadline; timer: ReturnType<typeof setTimeout> };
}

/** One approval for a batch's writes. It covers that caller's steps, in that order, on those origins and elements. */
export class Plans {
  readonly #parts: Parts;
  readonly #plans = new Map<string, Plan>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.shares.ended.on((ended) => {
      for (const [id, { steps }] of this.#plans)
        if (steps.some(({ binding }) => binding.shareId === ended.id)) this.release(id);
    });
  }

  async propose(job: Job, { id, steps, forceApproval }: WirePlan): Promise<WireTicket> {
    const { shares, approvals } = this.#parts;
    if (this.#plans.has(id) || steps.length > mostSteps)
      throw new Refusal("invalid_argument", "The batch is not valid.");
    const forced = forceApproval === true;
    // What the earlier steps will have made of each tab.
    const states = new Map<Share, Pick<Binding, "origin" | "held"> & { moved: boolean }>();
    const planned: Proposed[] = [];
    for (const { share: shareId, op: name, params, secret } of steps) {
      const [share, op] = [shares.require(shareId), writeName(name)];
      const { origin, held, moved } = states.get(share) ?? {
        origin: share.origin,
        held: share.held ?? 0,
        moved: false,
      };
      const write = await this.#writeOf(share, { op, params, held }, planned.length === 0);
      await refuseMaskedText({ ...job, share }, write, this.#parts.frames);
      const mode = approvalMode(
        { op, caller: job, allowable: write.allowable, willAsk: false, forced },
        share,
        this.#parts,
      );
      planned.push({
        share,
        write,
        mode,
        moved,
        secret: secret === true,
        binding: { shareId, origin, held, op, params },
      });
      const navigates = !write.spot && write.act.primitive === "navigation";
      states.set(share, {
        origin: (navigates && webOrigin(write.intent.url)) || origin,
        moved: moved || navigates,
        held: (write.spot && write.leavesHeld) ?? held,
      });
    }
    if (!planned.some(({ mode }) => mode === "asked"))
      return { id, approval: { mode: planned[0]?.mode ?? "off", outcome: "not_required" } };

    approvals.refuseIfFull();
    const look = (job: Job): Promise<PlannedStep[]> =>
      Promise.all(
        planned.map(async (step, i) => {
          const { share, write: ahead, binding } = step;
          const write = i === 0 ? await this.#writeOf(share, binding, true) : ahead;
          const intent = intentOf(binding.op, write, await this.#peek(job, { ...step, write }));
          return { origin: binding.origin, tabTitle: share.title, intent };
        }),
      );
    const shown = await look(job);
    job.signal.throwIfAborted();
    const plan: Plan = {
      steps: planned.map(({ binding }, i) => ({ binding, shown: (shown[i] as PlannedStep).intent })),
      caller: job,
      forced,
      isAsShown: async (job) => (await look(job)).every(({ intent }, i) => stillHolds(shown[i]?.intent, intent)),
      approval: { mode: "asked", outcome: "pending" },
      withdrawn: new AbortController(),
    };
    this.#plans.set(id, plan);
    const { origin, title: tabTitle, tabId } = job.share;
    plan.answer = approvals
      .ask(
        { ...viewOfCaller(job), origin, tabTitle, intent: shown, offersAllowance: false },
        tabId,
        plan.withdrawn.signal,
      )
      .then(() => (plan.approval.outcome = "allowed"));
    plan.answer.catch(() => {}).finally(() => this.#shelve(id, plan));
    return { id, approval: plan.approval };
  }

  has(id: string): boolean {
    return this.#plans.has(id);
  }

  async answer(job: Job): Promise<WireTicket> {
    const plan = this.#plans.get(job.ticket) as Plan;
    job.pause();
    await unless(job.signal, Promise.resolve(plan.answer)).catch((cause) => {
      this.release(job.ticket);
      throw cause;
    });
    return { id: job.ticket, approval: plan.approval };
  }

  /** Uses up the plan's next step, if that is this write. Any other write ends the plan, and has to ask by itself. */
  async take(
    id: string,
    job: Job,
    op: WriteName,
    params: Record<string, unknown>,
  ): Promise<{ forced: boolean; shown: Intent } | undefined> {
    const { share } = job;
    const plan = this.#plans.get(id);
    if (plan?.approval.outcome !== "allowed" || op === "eval" || op === "record start") return undefined;
    if (!isSameCaller(plan.caller, job) || plan.expiry?.deadline.passed) return undefined;
    if (plan.isAsShown && !(await plan.isAsShown(job))) {
      this.release(id);
      throw new Refusal("target_changed", "The page is no longer as the batch's approval showed it.");
    }
    if (this.#plans.get(id) !== plan) return undefined;
    plan.isAsShown = undefined;
    const step = plan.steps.shift();
    const binding: Binding = { shareId: share.id, origin: share.origin, held: share.held ?? 0, op, params };
    const matches = step !== undefined && same(step.binding, binding);
    if (matches && plan.steps.length > 0) this.#shelve(id, plan);
    else this.release(id);
    if (!matches) return undefined;
    const { shown } = step;
    const maskedUnseen = shown.element?.role === "unknown" && shown.secretLength !== undefined;
    if (maskedUnseen && !(await this.#goesIntoSecretField(job, binding))) return undefined;
    return { forced: plan.forced, shown };
  }

  /** The user has not seen this step's text, so for any other field it has to ask by itself. */
  async #goesIntoSecretField(job: Job, binding: Binding): Promise<boolean> {
    const write = await this.#writeOf(job.share, binding, false);
    if (!write.spot) return false;
    return this.#parts.frames.within(job.share, write.spot.frame, job, async (venue, wait) => {
      await venue.document.call("rehearse", holdIn(venue, "", write), wait);
      return (await venue.document.call("peek", holdIn(venue, "", write), wait)).secret;
    });
  }

  release(id: string): void {
    const plan = this.#plans.get(id);
    clearTimeout(plan?.expiry?.timer);
    plan?.withdrawn.abort(new Refusal("cancelled", "The request was withdrawn."));
    this.#plans.delete(id);
  }

  releaseAll(): void {
    for (const id of this.#plans.keys()) this.release(id);
  }

  #shelve(id: string, plan: Plan): void {
    clearTimeout(plan.expiry?.timer);
    const timer = setTimeout(() => this.#plans.get(id) === plan && this.release(id), idleMs);
    plan.expiry = { deadline: new Deadline(idleMs), timer };
  }

  /** The first write is shown with the dialog, the history and the clipboard that it will meet, if they are there yet. */
  #writeOf(
    share: Share,
    { op, params, held }: Pick<Binding, "op" | "params" | "held">,
    first: boolean,
  ): Promise<Write> {
    const seen = (ahead: boolean): Promise<Write> => writeOf(op, params, contextOf(this.#parts, share, held, ahead));
    return first ? seen(false).catch(() => seen(true)) : seen(true);
  }

  /** An element that an earlier step will bring about can only be shown by its locator, and so can a focus or a point. */
  async #peek(job: Job, { share, write, secret, moved }: Proposed): Promise<Held | undefined> {
    if (!write.spot) return undefined;
    const unseen = ({ selector, ref, point }: Spot): ElementView => ({
      role: "unknown",
      name: "",
      locator: selector ?? ref ?? (point ? `x ${point.x}, y ${point.y}` : ""),
    });
    const byLocator = {
      element: unseen(write.spot),
      to: write.need.kind === "drag" ? unseen(write.need.to) : undefined,
      secret,
    };
    if (moved || (write.spot.selector === undefined && write.spot.ref === undefined)) return byLocator;
    return this.#parts.frames
      .within(share, write.spot.frame, job, async (venue, wait) =>
        describeIn(share, venue, await venue.document.call("peek", holdIn(venue, "", write), wait)),
      )
      .catch(() => byLocator);
  }
}

/** What was shown only by its locator may have appeared since. */
function stillHolds(shown: Intent | undefined, now: Intent): boolean {
  const holds = (then?: ElementView, view?: ElementView): boolean => then?.role === "unknown" || same(then, view);
  const sameDialog = shown?.dialog?.type === undefined || same(shown.dialog, now.dialog);
  return holds(shown?.element, now.element) && holds(shown?.to, now.to) && sameDialog;
}
