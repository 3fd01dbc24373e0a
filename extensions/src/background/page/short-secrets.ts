// A code of three digits, or a password's first keys, would match ordinary text. So each is looked for only as a word of
// its own, in what the page logged or requested just as it was typed.

import type { JournalEvent } from "../../generated/protocol";
import { escaped } from "../../shared/escaped";
import { mask } from "../../shared/redaction/spans";
import { tallyOf } from "../tabs/redact";
import type { Share } from "../tabs/shares";

const aroundMs = 2000;
const mostKept = 500;

const typed = new WeakMap<Share, { value: string; at: number }[]>();

export function noteShortSecret(share: Share, value: string): void {
  typed.set(share, [...(typed.get(share) ?? []).slice(1 - mostKept), { value, at: Date.now() }]);
}

export function maskShortSecrets(share: Share, { time, message, request }: JournalEvent): void {
  const near = (typed.get(share) ?? []).filter(({ at }) => Math.abs(at - Date.parse(time)) < aroundMs);
  if (near.length === 0) return;
  const spellings = near
    .flatMap(({ value }) => [value, encodeURIComponent(value.toWellFormed())])
    .sort((a, b) => b.length - a.length)
    .map(escaped)
    .join("|");
  const masked = (text: string, before: string): string =>
    text.replace(new RegExp(`(?<=${before})(?:${spellings})(?=$|[\\s"'\\\\,}&])`, "g"), () => {
      tallyOf(share).note("secret");
      return mask;
    });
  if (message) message.text = masked(message.text, `^|[\\s"'=:]`);
  if (request) request.url = masked(request.url, "=");
}
