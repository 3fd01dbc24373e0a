// Takes what looks like a credential out of addresses, logs and bodies. It goes by name and by shape.

const redacted = "REDACTED";
const names =
  "token|secret|passw|passcode|pwd|credential|authoriz|signature|session|cookie|jwt|csrf|xsrf|saml|assertion|(?:api|access|private)[-_]?key";
const credentialName = new RegExp(names, "i");
/** In an address these mean a credential. In a body they are ordinary words. */
const queryWords = new Set([
  "key",
  "code",
  "sig",
  "auth",
  "sid",
  "otp",
  "pass",
  "pin",
  "nonce",
  "state",
  "ticket",
  "hmac",
]);

/** Also inside another parameter's value, where the separators are escaped. */
const parameter = /(?<=^|[?&;#\s]|%3F|%26|%23)([\w.[\]-]{1,64})(=|%3D)/gi;
const plainValue = /[^&#;\s"'<>]*/y;
const nestedValue = /(?:(?!%26|%23)[^&#;\s"'<>])*/y;
const opaque = /^(?![0-9a-f]{8}-[0-9a-f]{4}-)(?=.*\d)(?=.*[a-z])[\w-]{32}/i;

const quotedPair = new RegExp(
  `((?:${names})[\\w-]{0,24}["']?\\s{0,3}[:=]\\s{0,3})(?:"(?:[^"\\\\]|\\\\.)*"?|'[^']*'?)`,
  "gi",
);
/** The same inside a string, as when JSON is logged as an object's property. */
const escapedPair = new RegExp(`((?:${names})[\\w-]{0,24}\\\\"\\s{0,3}:\\s{0,3}\\\\")[^"\\\\]*`, "gi");
/** As in a header, or `console.log("token:", token)`. Words are told from values by a digit, or by their length. */
const barePair = new RegExp(
  `((?:${names})[\\w-]{0,24}(?::| =|) (?:(?:Basic|Bearer|Token) )?)(?=[\\w.~+/=-]*\\d|[\\w.~+/=-]{20})[\\w.~+/=-]{8,}`,
  "gi",
);
const shapes =
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?<=\bBearer )[\w.~+/=-]{8,}|(?<=\bBasic )(?=\w*[\d+/=]|\w{20})[\w+/=]{8,}|(?<=:\/\/)[^/?#\s@"']{1,256}(?=@)/g;

export function isCredentialName(name: string): boolean {
  return credentialName.test(name);
}

export function redactCredentials(text: string): string {
  const unpaired = text
    .replace(quotedPair, `$1"${redacted}"`)
    .replace(escapedPair, `$1${redacted}`)
    .replace(barePair, `$1${redacted}`);
  return redactParameters(unpaired.replace(shapes, redacted));
}

function redactParameters(text: string): string {
  let result = "";
  let copied = 0;
  for (const { 0: head, 1: name = "", 2: equals, index } of text.matchAll(parameter)) {
    const start = index + head.length;
    const named = isCredentialName(name) || name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).some(isQueryWord);
    if (index < copied || !(named || opaque.test(text.slice(start, start + 32)))) continue;
    const value = equals === "=" ? plainValue : nestedValue;
    value.lastIndex = start;
    const length = value.exec(text)?.[0].length ?? 0;
    result += text.slice(copied, start) + (length > 0 ? redacted : "");
    copied = start + length;
  }
  return result + text.slice(copied);
}

function isQueryWord(word: string): boolean {
  return queryWords.has(word.toLowerCase());
}
