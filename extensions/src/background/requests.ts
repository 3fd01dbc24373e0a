import { type Failure, type LinkReport, type LinkRequest, operations } from "../generated/protocol";
import { failureOf, Refusal } from "../shared/refusal";
import type { Core } from "./core";
import type { Job } from "./job";
import { scrub, tallyOf } from "./outbound";
import type { Handler } from "./platform";
import type { Recent } from "./recent";
import { takeReverted } from "./reversions";
import { type Share, type Shares, wholeProfile } from "./shares";
import type { SiteAccess } from "./site-access";

/** The runtime's own account of a timeout is the better one, so it gets this long to arrive. */
const runtimeGraceMs = 250;
const longestName = 64;
const longestTimeoutMs = 3_600_000;
/** These lead up to a write. Only their failures are worth a line in the popup. */
const preliminary = new Set(["authorize", "propose", "reveal", "await", "aim", "stage"]);

/** All that can be asked without a share. */
const ofProfile = new Set([
  "authorize",
  "await",
  "aim",
  "bookmarks",
  "openBookmark",
  "readingList",
  "addToReadingList",
]);

const unresponsive = new Refusal("timeout", "The page does not respond.", {
  reason: "unresponsive",
  hint: "It may be busy or stuck. Wait, or ask the user to look at the tab.",
});

/** Runs a Gateway's requests, each on a shared tab and within its time. */
export class Requests {
  readonly #shares: Shares;
  readonly #recent: Recent;
  readonly #sites: SiteAccess;
  readonly #handlers: Map<string, Handler>;
  readonly #running = new Map<number, AbortController>();

  constructor({ shares, recent, sites }: Core, handlers: Record<string, Handler>) {
    this.#sites = sites;
    this.#shares = shares;
    this.#recent = recent;
    this.#handlers = new Map(Object.entries(handlers));
  }

  async run(request: LinkRequest): Promise<LinkReport> {
    const { id, method } = request;
    const timeoutMs = Math.min(Number(request.timeoutMs) || 0, longestTimeoutMs);
    const patience = new AbortController();
    const clock = setTimeout(() => patience.abort(unresponsive), timeoutMs + runtimeGraceMs);
    this.#running.set(id, patience);
    let job: Job | undefined;
    let report: LinkReport;
    try {
      const handler = this.#handlers.get(method);
      if (!handler) throw new Refusal("invalid_argument", "The extension has no such method.");
      const share = isForProfile(request) ? wholeProfile : this.#shares.require(request.share);
      job = {
        share,
        op: String(request.op).slice(0, longestName),
        agent: [...String(request.agent)].slice(0, longestName).join(""),
        remote: request.remote,
        ticket: request.ticket ?? "",
        withhold: request.withhold === true,
        frameOrigins: request.frameOrigins,
        deadline: Date.now() + timeoutMs,
        patience: patience.signal,
        signal: AbortSignal.any([patience.signal, this.#shares.ending(share), this.#sites.withdrawal(share)]),
        pause: () => clearTimeout(clock),
      };
      const admitted = (): Promise<void> | false => method !== "revoke" && this.#sites.require(share);
      await admitted();
      const masked = tallyOf(share).fromNow();
      const result = await handler(job, request.params as never);
      // What was read while the permission went is not given. What was written has to be told.
      if (!job.ticket) await admitted();
      report = { id, result, notes: { masked: masked() } };
    } catch (cause) {
      const error = job && cause === unresponsive ? await explainSilence(job.share) : failureOf(cause);
      report = { id, error: job ? scrub(job.share, error) : error };
    } finally {
      clearTimeout(clock);
      if (this.#running.get(id) === patience) this.#running.delete(id);
    }
    const { call, after, keeping } = Object(request.params) as { call?: string; after?: number; keeping?: boolean };
    const isStep =
      preliminary.has(method) ||
      method === "footage" ||
      call === "measure" ||
      (method === "access" && keeping) ||
      (method === "events" && after !== undefined);
    if (job && report.notes && !isStep) report.notes.reverted = takeReverted(job.share);
    if (job && (report.error || !isStep)) this.#recent.add(job, report.error?.error ?? "ok");
    return report;
  }

  cancel(id: number): void {
    this.#running.get(id)?.abort(new Refusal("cancelled", "The caller went away."));
  }

  cancelAll(): void {
    for (const id of this.#running.keys()) this.cancel(id);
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
