import { digitsOf, isCardNumber } from "../shared/redaction/cards";
import type { Labels, TextControl } from "./dom/fields";
import { is } from "./dom/tree";

/** A "secret" is never read. A "card" number reads as its last four digits. */
export type SecretKind = "secret" | "card";

export const secretAutocomplete = /\b(current-password|new-password|one-time-code|cc-csc)\b/i;
/** A field with one of these after the word is about a secret, and holds none. */
const aboutOne =
  "(?! (status|state|enabled|hint|policy|length|method|type|issuer|name|label|expir|age\\b|url|provider|manager|location|question))";
const secretWords = new RegExp(
  `(\\b(pass ?(word|wd|code|phrase)|pwd|t?otp|2fa|mfa|cv[vc]2?|csc|pin(?! ?code))\\b|\\b(one time|security|verification|authentication) code)${aboutOne}|(パスワード|セキュリティ ?コード|(認証|確認)コード|暗証番号)(?!のヒント)`,
);
const cardWords = /\b(card|cc) ?(number|num|no)\b|カード番号/;
const typedInto = new Set(["password", "text", "tel", "number"]);
/** Between a card's number and its code there may be a name, a month and a year. */
const fieldsBeside = 4;

/** What a field's markup says that it holds. Many sites declare nothing, so its names count too. */
export function declaredKind(field: TextControl, labels: Labels): SecretKind | undefined {
  const autocomplete = field.getAttribute("autocomplete") ?? "";
  if (field.type === "password" || secretAutocomplete.test(autocomplete)) return "secret";
  if (/\bcc-number\b/i.test(autocomplete)) return "card";
  if (!isTypedInto(field)) return undefined;
  const names = [
    field.name,
    field.id,
    field.placeholder,
    field.ariaLabel,
    field.title,
    ...(field.ariaLabelledByElements ?? []).map((labeller) => labeller.textContent),
    ...labels.of(field).map((l) => l.textContent),
  ];
  const words = names
    .join("|")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]|(?<=[a-z]{3})(?=\d)/g, " ")
    .toLowerCase();
  if (secretWords.test(words) || isCodeDigit(field)) return "secret";
  return cardWords.test(words) ? "card" : undefined;
}

/** Finds, in any language, card numbers by their digits and their codes by their place. The fields are in page order. */
export function inferredKinds(
  all: TextControl[],
  isCard: (field: TextControl) => boolean,
): Map<TextControl, SecretKind> {
  const kinds = new Map<TextControl, SecretKind>();
  const fields = all.filter(isTypedInto);
  for (const [at, first] of fields.entries()) {
    const boxes = /^\d{4}$/.test(first.value) ? fields.slice(at, at + 4) : [];
    const inBoxes = boxes.length === 4 && isCardNumber(boxes.map(({ value }) => value).join(""));
    if (!inBoxes && !isCard(first) && !isCardNumber(first.value)) continue;
    const parts = inBoxes ? boxes : [first];
    for (const part of parts) kinds.set(part, part === parts.at(-1) ? "card" : "secret");
    const before = fields.slice(Math.max(0, at - 1), at).filter(({ maxLength }) => maxLength > 0);
    const after = fields.slice(at + parts.length, at + parts.length + fieldsBeside);
    for (const field of [...before, ...after]) if (couldBeCodeOf(first, field)) kinds.set(field, "secret");
  }
  return kinds;
}

function couldBeCodeOf(card: HTMLInputElement, field: HTMLInputElement): boolean {
  const code = /^3[47]/.test(digitsOf(card.value)) ? /^\d{3,4}$/ : /^\d{3}$/;
  const saysOtherwise = field.maxLength > 4 || !/^(on|off|)$/.test(field.autocomplete);
  return field.form === card.form && !saysOtherwise && code.test(field.value.normalize("NFKC"));
}

function isTypedInto(field: TextControl): field is HTMLInputElement {
  return is(field, "input") && typedInto.has(field.type);
}

/** One box of a code that has a box for each digit. */
function isCodeDigit(field: HTMLInputElement): boolean {
  if (field.maxLength !== 1) return false;
  return [field.parentElement, field.parentElement?.parentElement].some((group) => {
    const boxes = group?.querySelectorAll('input[maxlength="1"]').length ?? 0;
    return boxes >= 4 && boxes <= 8;
  });
}
