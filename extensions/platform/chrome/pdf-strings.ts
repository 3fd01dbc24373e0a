import type { Scrubber } from "../../src/shared/redaction/scrubber";

/** A link's address, the title and an image's description, as Chrome writes them: uncompressed, as ASCII or as UTF-16. */
const described = /(?<=\/(?:URI|Title|Alt) )(?:\((?:[^\\()]|\\.)*\)|<FEFF[\dA-F]*>)/gs;

/** Scrubs the text of a PDF that is not drawn. Each string keeps its length, since a PDF is indexed by offsets. */
export function scrubPdf(base64: string, scrubber: Scrubber): string {
  const scrubbed = atob(base64).replace(described, (string) => {
    const inner = string.slice(1, -1);
    const text = string.startsWith("(")
      ? inner.replace(/\\(.)/gs, "$1")
      : inner.replace(/.{4}/g, (unit) => String.fromCharCode(Number.parseInt(unit, 16)));
    if (!scrubber.masks(text)) return string;
    const given = `(${scrubber
      .text(text)
      .replace(/[^ -~]+/g, "")
      .replace(/[\\()]/g, "\\$&")})`;
    return (given.length > string.length ? "()" : given).padEnd(string.length);
  });
  return btoa(scrubbed);
}
