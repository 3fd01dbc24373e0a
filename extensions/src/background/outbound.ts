// The way out for what a page has logged, fetched or stored, which reaches the worker without passing the runtime.
import { redactCredentials } from "../shared/credentials";
import { Scrubber } from "../shared/scrubber";
import type { Core } from "./core";
import type { Job } from "./job";
import type { Share } from "./shares";

/** A page that is stuck has a console worth reading. It cannot have taken a new secret meanwhile either. */
const askingMs = 500;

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

export function withoutSecrets(share: Share): (text: string) => string {
  const scrubber = new Scrubber(share.secrets, true);
  return (text) => scrubber.text(text);
}

export function withoutCredentials(share: Share): (text: string) => string {
  const scrub = withoutSecrets(share);
  return (text) => redactCredentials(scrub(text));
}

/** Cleans every string in plain data, except under the keys whose values are our own words. */
export function cleaned<T>(value: T, clean: (text: string) => string, ownKeys: string[] = []): T {
  return JSON.parse(
    JSON.stringify(value, (key, item) => (typeof item === "string" && !ownKeys.includes(key) ? clean(item) : item)),
  );
}
