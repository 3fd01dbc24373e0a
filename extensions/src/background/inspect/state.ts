import type { StoredItem, StoreQuery } from "../../generated/protocol";
import { abortable } from "../../shared/emitter";
import { matchesGlob } from "../../shared/glob";
import { mask } from "../../shared/redaction/spans";
import { Refusal } from "../../shared/refusal";
import type { Documents } from "../page/documents";
import type { Job } from "../tabs/job";
import type { Platform } from "../tabs/platform";
import { scrubberOf } from "../tabs/redact";

/** Lists what the shared origin has stored. The values are masked unless the user has `approved` them. */
export function stored(
  documents: Documents,
  platform: Platform,
  job: Job,
  { kind, glob }: StoreQuery,
  approved?: { documentId: string | undefined },
): Promise<StoredItem[]> {
  const { share } = job;
  return documents.withCurrent(share, job, async (document, wait) => {
    if (approved?.documentId && approved.documentId !== document.id)
      throw new Refusal("target_changed", "The tab has loaded another page.");
    const cookies = kind === "cookies" ? await abortable(wait.signal, platform.cookies(share)) : undefined;
    // For cookies too: the answer shows that the tab is still on its origin, and brings the secrets up to date.
    const { items } = await document.call("stored", { kind: cookies ? undefined : kind }, wait);
    const all = cookies ?? items.map(([key, value]) => ({ key, value, size: value.length }) as StoredItem);
    return scrubberOf(share, approved ? "revealed" : "page")
      .data(approved ? all : all.map((item) => ({ ...item, value: mask })), [])
      .filter(({ name, key }) => matchesGlob(glob, name ?? key ?? ""));
  });
}

const sameSites: Record<string, string> = { no_restriction: "None", lax: "Lax", strict: "Strict" };

export function cookieItem(cookie: chrome.cookies.Cookie): StoredItem {
  const { name, value, domain, path, expirationDate, httpOnly, secure, sameSite } = cookie;
  return {
    ...{ name, value, size: value.length, domain, path, httpOnly, secure, sameSite: sameSites[sameSite] },
    expires: expirationDate ? new Date(expirationDate * 1000).toISOString() : undefined,
  };
}
