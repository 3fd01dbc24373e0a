// Markdown may have put a backslash before an underscore, and a link has %40 for the at sign.
const email =
  /(?:[\w.%+'\u00c0-\u024f-]|\\_)+(?:@|%40|＠)[a-z\d\u00c0-\u024f-]+(?:\.[a-z\d\u00c0-\u024f-]+)*\.[a-z]{2,}/gi;
const digitRun = /[+＋(（]?[\d０-９](?:[ \u00a0.()（）\u2010-\u2013－-]{0,2}[\d０-９]){6,}/g;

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
  const plain = halfWidth(run);
  const digits = plain.replace(/\D/g, "");
  if (/^[2-6]\d{12,18}$/.test(digits) && passesLuhn(digits)) return "[redacted card]";
  const undated = plain.replace(/\b(\d{4}[.-]\d\d?[.-]\d\d?|\d\d?[.-]\d\d?[.-]\d{4})\b/g, "");
  const isAmountOrAddress = /^\(?(\d+\.\d+|\d{1,3}(\.\d{1,3}){3})$/.test(plain);
  const count = undated.replace(/\D/g, "").length;
  if (isAmountOrAddress || (count < 9 && !/^(\+|\d{3}-\d{4}$)/.test(plain))) return run;
  return count > 15 ? "[redacted number]" : "[redacted phone]";
}

abg.registerTransform("redact-personal-data", (text) =>
  text.replace(email, "[redacted email]").replace(digitRun, mask),
);
