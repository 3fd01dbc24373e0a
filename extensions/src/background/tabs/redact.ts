// The way out for what reaches the worker without passing the runtime: addresses, titles, logs, bodies and storage.
import { KnownSecrets } from "../../shared/redaction/known-secrets";
import { Scrubber } from "../../shared/redaction/scrubber";
import { Tally } from "../../shared/redaction/tally";

/** A share, as far as masking goes. */
type HasSecrets = { secrets: string[] };

const tallies = new WeakMap<HasSecrets, Tally>();

/** All that has been masked of the share, by the worker and by its runtimes. */
export function tallyOf(share: HasSecrets): Tally {
  const tally = tallies.get(share) ?? new Tally();
  tallies.set(share, tally);
  return tally;
}

export function scrubberOf(
  share: HasSecrets,
  source: "page" | "traffic" | "revealed",
  tally = tallyOf(share),
): Scrubber {
  return new Scrubber(new KnownSecrets(share.secrets, source === "traffic"), source, tally);
}

export function scrub<T>(share: HasSecrets, value: T): T {
  return scrubberOf(share, "page").data(value);
}
