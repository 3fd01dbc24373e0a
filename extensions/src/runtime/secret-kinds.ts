import type { Labels, TextControl } from "./dom/fields";
import { is } from "./dom/tree";

/** A "secret" is never read. A "card" number reads as its last four digits. */
export type SecretKind = "secret" | "card";

export const secretAutocomplete = /\b(current-password|new-password|one-time-code|cc-csc)\b/i;
const secretWords =
  /\b(pass ?(word|wd|code|phrase)|pwd|t?otp|2fa|mfa|cv[vc]2?|csc|pin(?! ?code))\b|\b(one time|security|verification|authentication) code|パスワード|セキュリティ ?コード|(認証|確認)コード|暗証番号/;
const cardWords = /\b(card|cc) ?(number|num|no)\b|カード番号/;
const typedInto = new Set(["password", "text", "tel", "number", "hidden"]);

/** What a field's markup says that it holds. Many sites declare nothing, so its names count too. */
export function declaredKind(field: TextControl, labels: Labels): SecretKind | undefined {
  const autocomplete = field.getAttribute("autocomplete") ?? "";
  if (field.type === "password" || secretAutocomplete.test(autocomplete)) return "secret";
  if (/\bcc-number\b/i.test(autocomplete)) return "card";
  if (!is(field, "input") || !typedInto.has(field.type)) return undefined;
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

/** One box of a code that has a box for each digit. */
function isCodeDigit(field: HTMLInputElement): boolean {
  if (field.maxLength !== 1) return false;
  return [field.parentElement, field.parentElement?.parentElement].some((group) => {
    const boxes = group?.querySelectorAll('input[maxlength="1"]').length ?? 0;
    return boxes >= 4 && boxes <= 8;
  });
}
