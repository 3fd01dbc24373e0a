// What Markdown and HTML may put inside a word.
const markup = String.raw`\*|<\/?(?:b|i|em|strong|span|mark|wbr)\b[^<>]{0,200}>`;
const letter = String.raw`a-z\d\u00c0-\u024f\u0370-\u052f\u3041-\u30ff\u4e00-\u9fff\uac00-\ud7af`;
// Markdown may have put a backslash before an underscore.
const mailbox = new RegExp(String.raw`(?:[${letter}_.%+'-]|\\_|${markup})+$`, "i");
const domain = new RegExp(
  String.raw`^(?:[${letter}-]|${markup})+(?:\.(?:[${letter}-]|${markup})+)*\.(?:[a-z]{2,}|[\u0370-\u052f]{2,})`,
  "i",
);
const gap = String.raw`(?:${markup}){0,4}(?:[ \u00a0\u2009\u202f\u3000./()（）\u2010-\u2013－ー-]|%20|&nbsp;){0,3}(?:${markup}){0,4}`;
const digitRun = new RegExp(String.raw`(?:[+＋(（]|%2B)?[\d０-９](?:${gap}[\d０-９]){6,40}`, "g");
const notDigits = new RegExp(`${markup}|%20|&nbsp;`, "g");
const longestPart = 300;

/**
 * Looks outwards from each at sign, which a link has as %40, so that a long word costs nothing.
 * @param {string} text
 */
function maskAddresses(text) {
  const parts = text.split(/(@|%40|＠)/);
  for (let at = 1; at < parts.length; at += 2) {
    const before = mailbox.exec(parts[at - 1].slice(-longestPart))?.[0];
    const after = before && domain.exec(parts[at + 1].slice(0, longestPart))?.[0];
    if (before && after)
      parts.splice(
        at - 1,
        3,
        parts[at - 1].slice(0, -before.length),
        "[redacted email]",
        parts[at + 1].slice(after.length),
      );
  }
  return parts.join("");
}

/** @param {string} text */
function halfWidth(text) {
  return text.replace(/[（-９]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));
}

/** @param {string} digits */
function passesLuhn(digits) {
  const doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
  return [...digits].reverse().reduce((sum, digit, i) => sum + (i % 2 ? doubled[+digit] : +digit), 0) % 10 === 0;
}

/**
 * A run may be several numbers in a row, such as a card and its expiry, so a long one is masked whole.
 * @param {string} run
 */
function mask(run) {
  const plain = halfWidth(run.replace(notDigits, " ").replace("%2B", "+"));
  const digits = plain.replace(/\D/g, "");
  if (/^[2-6]\d{12,18}$/.test(digits) && passesLuhn(digits)) return "[redacted card]";
  const undated = plain.replace(/\b(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})\b/g, "");
  const isAmountOrAddress = /^\(?(\d+\.\d+|\d{1,3}(\.\d{1,3}){3})$/.test(plain);
  const count = undated.replace(/\D/g, "").length;
  if (isAmountOrAddress || (count < 9 && !/^(\+|\d{3}-\d{4}$)/.test(plain))) return run;
  return count > 15 ? "[redacted number]" : "[redacted phone]";
}

abg.registerTransform("redact-personal-data", (text) => maskAddresses(text).replace(digitRun, mask));
