import { type Failure, type LinkReport, type LinkRequest, operations } from "../../generated/protocol";
import { failureOf, Refusal } from "../../shared/refusal";
import { takeReverted } from "../page/reversions";
import type { Handler, Job } from "../tabs/job";
import { scrub, tallyOf } from "../tabs/redact";
import { type Share, type Shares, wholeProfile } from "../tabs/shares";
import type { SiteAccess } from "../tabs/site-access";
import type { Checks } from "./checks";
import type { Recent } from "./recent";

/** The runtime's own account of a timeout is the better one, so it gets this long to arrive. */
const runtimeGraceMs = 250;
const longestName = 64;
const longestTimeoutMs = 3_600_000;
/** These lead up to a write. Only their failures are worth a line in the popup. */
const preliminary = new Set(["askForBatch", "askForValue", "stage"]);

/** All that can be asked without a share. */
const ofProfile = new Set(["perform", "bookmarks", "readingList"]);

const unresponsive = new Refusal("timeout", "The page does not respond.", {
  reason: "unresponsive",
  hint: "It may be busy or stuck. Wait, or ask the user to look at the tab.",
});

/** Runs a Gateway's requests, each on a shared tab and within its time. */
export class Requests {
  readonly #handlers: Map<string, Handler>;
  readonly #running = new Map<number, AbortController>();

  constructor(
    private readonly shares: Shares,
    private readonly sites: SiteAccess,
    private readonly recent: Recent,
    private readonly checks: Checks,
    handlers: Record<string, Handler>,
  ) {
    this.#handlers = new Map(Object.entries(handlers));
  }

  /** `tell` sends what the Gateway has to know before the answer. */
  async run(request: LinkRequest, tell: (report: LinkReport) => void): Promise<LinkReport> {
    const { id, method } = request;
    const caller = new AbortController();
    const clock = new Clock(Math.min(Number(request.timeoutMs) || 0, longestTimeoutMs), () =>
      caller.abort(unresponsive),
    );
    this.#running.set(id, caller);
    let job: Job | undefined;
    let report: LinkReport;
    try {
      const handler = this.#handlers.get(method);
      if (!handler) throw new Refusal("invalid_argument", "The extension has no such method.");
      job = this.#jobOf(request, caller.signal, clock, tell);
      const { share } = job;
      const admitted = (): Promise<void> | false => method !== "revoke" && this.sites.require(share);
      await admitted();
      const masked = tallyOf(share).fromNow();
      const result = await handler(job, request.params as never);
      // What was read while the permission went is not given. What was written has to be told.
      if (method !== "perform") await admitted();
      report = { id, result, notes: { masked: masked() } };
    } catch (cause) {
      const error = job && cause === unresponsive ? await explainSilence(job.share) : failureOf(cause);
      report = { id, error: job ? scrub(job.share, error) : error };
    } finally {
      clock.stop();
      if (this.#running.get(id) === caller) this.#running.delete(id);
    }
    report.approval = job?.approval;
    const { call, after, keeping } = Object(request.params) as { call?: string; after?: number; keeping?: boolean };
    const isStep =
      preliminary.has(method) ||
      method === "videoChunk" ||
      call === "measure" ||
      (method === "access" && keeping) ||
      (method === "events" && after !== undefined);
    if (job && report.notes && !isStep) report.notes.reverted = takeReverted(job.share);
    if (job && (report.error || !isStep)) this.recent.add(job, report.error?.error ?? "ok");
    return report;
  }

  cancel(id: number): void {
    this.#running.get(id)?.abort(new Refusal("cancelled", "The caller went away."));
  }

  cancelAll(): void {
    for (const id of this.#running.keys()) this.cancel(id);
  }

  #jobOf(request: LinkRequest, callerSignal: AbortSignal, clock: Clock, tell: (report: LinkReport) => void): Job {
    const { id } = request;
    const share = isForProfile(request) ? wholeProfile : this.shares.require(request.share);
    const job: Job = {
      share,
      op: String(request.op).slice(0, longestName),
      agent: [...String(request.agent)].slice(0, longestName).join(""),
      remote: request.remote,
      withhold: request.withhold === true,
      frameOrigins: request.frameOrigins,
      get deadline() {
        return clock.deadline;
      },
      callerSignal,
      signal: AbortSignal.any([callerSignal, this.shares.ending(share), this.sites.withdrawal(share)]),
      whileAsking(answer) {
        tell({ id, asking: true });
        return clock.stoppedFor(answer);
      },
      check: (check) => {
        const send = (checkId: string): void =>
          tell({ id, approval: job.approval, check: { id: checkId, frameOrigin: check.frameOrigin } });
        return clock.stoppedFor(this.checks.wait(job, check, send));
      },
    };
    return job;
  }
}

/** A request's time. Waiting for the user or for the Gateway does not count. */
class Clock {
  /** In epoch milliseconds. */
  deadline = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    timeoutMs: number,
    private readonly runOut: () => void,
  ) {
    this.#start(timeoutMs);
  }

  stoppedFor<Value>(waiting: Promise<Value>): Promise<Value> {
    const leftMs = this.deadline - Date.now();
    this.stop();
    return waiting.finally(() => this.#start(leftMs));
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  #start(ms: number): void {
    this.deadline = Date.now() + ms;
    this.#timer = setTimeout(this.runOut, ms + runtimeGraceMs);
  }
}

function isForProfile({ method, op }: LinkRequest): boolean {
  return ofProfile.has(method) && operations[op as keyof typeof operations]?.class === "personal_data";
}

async function explainSilence({ tabId }: Share): Promise<Failure> {
  const tab = tabId < 0 ? undefined : await chrome.tabs.get(tabId).catch(() => undefined);
  const reason = tab?.discarded ? "discarded" : tab?.frozen ? "frozen" : undefined;
  if (!reason) return unresponsive.failure;
  return {
    error: "timeout",
    reason,
    message: `The browser has ${reason} the tab to save power.`,
    hint: `\`abg raise\` wakes it.${reason === "discarded" ? " The user may then have to resume its share." : ""}`,
  };
}
