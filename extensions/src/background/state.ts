import type { StoredItem, StoreQuery } from "../generated/protocol";
import { matchesGlob } from "../shared/glob";
import { mask } from "../shared/redaction/spans";
import { Refusal } from "../shared/refusal";
import type { Core } from "./core";
import { unless } from "./emitter";
import type { Inspector } from "./inspecting";
import type { Job } from "./job";
import { scrubberOf } from "./outbound";

/** Lists what the shared origin has stored. The values take a ticket. */
export function stored(
  { tickets, documents }: Core,
  inspector: Pick<Inspector, "cookies">,
  job: Job,
  query: StoreQuery,
): Promise<StoredItem[]> {
  const { share } = job;
  const { kind, glob } = query;
  const list = (reveal: boolean, approvedIn?: string): Promise<StoredItem[]> =>
    documents.withCurrent(share, job, async (document, wait) => {
      if (approvedIn && approvedIn !== document.id)
        throw new Refusal("target_changed", "The tab has loaded another page.");
      const cookies = kind === "cookies" ? await unless(wait.signal, inspector.cookies(share)) : undefined;
      // For cookies too: the answer shows that the tab is still on its origin, and brings the secrets up to date.
      const { items } = await document.call("stored", { kind: cookies ? undefined : kind }, wait);
      const all = cookies ?? items.map(([key, value]) => ({ key, value, size: value.length }) as StoredItem);
      return scrubberOf(share, reveal ? "revealed" : "page")
        .data(reveal ? all : all.map((item) => ({ ...item, value: mask })), [])
        .filter(({ name, key }) => matchesGlob(glob, name ?? key ?? ""));
    });
  if (!query.values) return list(false);
  return tickets.spendOnTab(job, { primitive: "reveal", kind, glob }, ({ documentId }) => list(true, documentId));
}

const sameSites: Record<string, string> = { no_restriction: "None", lax: "Lax", strict: "Strict" };

export function cookieItem(cookie: chrome.cookies.Cookie): StoredItem {
  const { name, value, domain, path, expirationDate, httpOnly, secure, sameSite } = cookie;
  return {
    ...{ name, value, size: value.length, domain, path, httpOnly, secure, sameSite: sameSites[sameSite] },
    expires: expirationDate ? new Date(expirationDate * 1000).toISOString() : undefined,
  };
}
