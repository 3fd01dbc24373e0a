// Recognises what abg puts in the place of masked text, so that it is never written back.
import { credentialSpans } from "./credentials";
import { redacted } from "./spans";

/** Dots, also as an address or HTML spells them, and what `read --redact` and the audit log leave. */
const marks = new RegExp(
  `(?:•|%E2%80%A2|%e2%80%a2|&bull;|&#8226;){6}|\\[redacted(?: email| phone| card| number)?\\]|/${redacted}\\b(?<=://\\S{1,2000})`,
  "g",
);
const specimen = "a1b2c3d4".repeat(5);

/** The word counts only where it would stand for a credential: people write it too. */
export function countMarks(text: string): number {
  const unmistakable = text.match(marks)?.length ?? 0;
  if (!text.includes(redacted)) return unmistakable;
  const filled = text.replaceAll(redacted, specimen);
  const stoodFor = credentialSpans(filled, "traffic").filter(({ start, end }) =>
    filled.slice(start, end).includes(specimen),
  );
  return unmistakable + new Set(stoodFor.map(({ start }) => start)).size;
}
