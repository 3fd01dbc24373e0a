// Tells a card number by its digits, which need no language.
import { mask, matchesIn, type Span } from "./spans";

/** Each scheme's first digits and length. The check digit alone would pass one in ten of all long numbers. */
const schemes = /^(?:(?:4\d|5[0-8]|6\d|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:4\d|62)\d{17})$/;
const separators = /[\s.-]/g;

/** In a text it is grouped as on the card, or stands alone: not in a fraction, an address, a word or a JSON number. */
const inText =
  /(?<![\w./=#-]|\d,|":)(?:\d{14,16}|\d{4}([ \u00a0-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?![\w/-]|[.,]\d)/g;

/** The digits of a value that has nothing else but what groups them, or "". */
export function digitsOf(value: string): string {
  const longestGrouped = 32;
  const digits = value.length > longestGrouped ? "" : value.normalize("NFKC").replace(separators, "");
  return /^\d+$/.test(digits) ? digits : "";
}

export function isCardNumber(value: string): boolean {
  const digits = digitsOf(value);
  if (!schemes.test(digits)) return false;
  const doubled = (digit: number): number => (digit > 4 ? 2 * digit - 9 : 2 * digit);
  return [...digits].reverse().reduce((sum, digit, i) => sum + (i % 2 ? doubled(+digit) : +digit), 0) % 10 === 0;
}

/** Each card number but for its last four digits. */
export function cardSpans(text: string): Span[] {
  return [...matchesIn(text, inText)]
    .filter(([number]) => isCardNumber(number))
    .map(({ 0: number, index }) => ({ start: index, end: index + number.length - 4, kind: "secret", mark: mask }));
}
