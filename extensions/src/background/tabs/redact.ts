// The way out for what reaches the worker without passing the runtime: addresses, titles, logs, bodies and storage.
import { KnownSecrets } from "../../shared/redaction/known-secrets";
import { Scrubber } from "../../shared/redaction/scrubber";
import { Tally } from "../../shared/redaction/tally";
import type { Share } from "./shares";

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
