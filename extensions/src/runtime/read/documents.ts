// Tabs that show something else than a web page.
import { Refusal } from "../../shared/refusal";

export function requireText({ contentType }: Document): void {
  if (contentType === "application/pdf")
    throw new Refusal("page_unavailable", "The tab shows a PDF, whose text the browser keeps from extensions.", {
      hint: "`abg screenshot` shows it. For its text, ask the user to save the file.",
    });
}

/** Firefox draws its own tree of such a file, and none of the document. */
export function isPlainXml({ documentElement }: Document): boolean {
  return !/^http:\/\/www\.w3\.org\/(1999\/xhtml|2000\/svg)$/.test(documentElement.namespaceURI ?? "");
}
