// The way out for what reaches the worker without passing the runtime: addresses, titles, logs, bodies and storage.
import { KnownSecrets } from "../shared/redaction/known-secrets";
import { Scrubber } from "../shared/redaction/scrubber";
import { Tally } from "../shared/redaction/tally";
import type { Core } from "./core";
import type { Job } from "./job";
import type { Share } from "./shares";

/** A page that is stuck has a console worth reading. It cannot have taken a new secret meanwhile either. */
const askingMs = 500;

const tallies = new WeakMap<Share, Tally>();

/** All that has been masked of the share, by the worker and by its runtimes. */
export function tallyOf(share: Share): Tally {
  const tally = tallies.get(share) ?? new Tally();
  tallies.set(share, tally);
  return tally;
}

export function scrubberOf(share: Share, source: "page" | "traffic" | "revealed", tally = tallyOf(share)): Scrubber {
  return new Scrubber(new KnownSecrets(share.secrets, source === "traffic"), source, tally);
}

export function scrub<T>(share: Share, value: T): T {
  return scrubberOf(share, "page").data(value);
}

/** The page can log a password before its runtime has told us of it. An answer from the runtime comes after that news. */
export async function catchUpOnSecrets({ documents, frames }: Core, { share, signal: job }: Job): Promise<void> {
  const wait = { deadline: Date.now() + askingMs, signal: AbortSignal.any([job, AbortSignal.timeout(askingMs)]) };
  await documents
    .withCurrent(share, wait, async (top, wait) => {
      const runtimes = [top, ...(await frames.guestsOf(share))];
      return Promise.all(runtimes.map((runtime) => runtime.call("ping", {}, wait)));
    })
    .catch(() => {});
  job.throwIfAborted();
}
