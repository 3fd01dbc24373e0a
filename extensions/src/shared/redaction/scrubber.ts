import { cardSpans } from "./cards";
import { credentialSpans, type Source } from "./credentials";
import { type KnownSecrets, shortestSecret } from "./known-secrets";
import { merged, type Span } from "./spans";
import type { Tally } from "./tally";

/** Keys whose values are our own words. A password that happens to be "button" must not garble them. */
const ourKeys: readonly string[] = ["role", "ref", "error", "type", "field", "reason", "writeId", "arrival"];

/** Spares most pieces of a page the search for cards and credentials. */
const mayHoldCredential = /[=:]|\d{4}|\S{12}/;

/**
 * The one rule for text that leaves the browser. It masks the values of secret fields, card numbers and credentials.
 * What the user has "revealed" loses only the first.
 */
export class Scrubber {
  readonly #known: KnownSecrets;
  readonly #source: Source | "revealed";
  readonly #tally: Tally | undefined;

  constructor(known: KnownSecrets, source: Source | "revealed", tally?: Tally) {
    this.#known = known;
    this.#source = source;
    this.#tally = tally;
  }

  /** In order, and apart from each other. */
  spansIn(text: string): Span[] {
    if (text.length < shortestSecret) return [];
    const secrets = this.#known.spansIn(text);
    const source = this.#source;
    if (source === "revealed" || (source === "page" && !mayHoldCredential.test(text))) return merged(secrets);
    return merged([...secrets, ...cardSpans(text), ...credentialSpans(text, source)]);
  }

  masks(text: string): boolean {
    return this.spansIn(text).length > 0;
  }

  text(text: string): string {
    let [scrubbed, copied] = ["", 0];
    for (const { start, end, kind, mark } of this.spansIn(text)) {
      scrubbed += text.slice(copied, start) + mark;
      copied = end;
      this.#tally?.note(kind);
    }
    return copied === 0 ? text : scrubbed + text.slice(copied);
  }

  /** Scrubs every string in plain data, except under the keys whose values are our own words. */
  data<T>(value: T, ownKeys = ourKeys): T {
    if (value === undefined) return value;
    return JSON.parse(
      JSON.stringify(value, (key, item) =>
        typeof item === "string" && !ownKeys.includes(key) ? this.text(item) : item,
      ),
    );
  }
}
