import type { Core } from "../../src/background/core";
import type { Job } from "../../src/background/job";
import { matching, requireOpen } from "../../src/background/library";
import type { Bookmark, LibraryQuery } from "../../src/generated/protocol";
import { messageOf, Refusal } from "../../src/shared/refusal";

export async function readingList({ profile }: Core, query: LibraryQuery): Promise<Bookmark[]> {
  await requireOpen(profile, "readingList");
  const entries = (await chrome.readingList.query({})).sort((a, b) => a.creationTime - b.creationTime);
  const all = entries.map(({ title, url, hasBeenRead, creationTime }) => ({
    title,
    url,
    read: hasBeenRead,
    addedAt: new Date(creationTime).toISOString(),
  }));
  return matching(all, query);
}

export async function addToReadingList(
  { profile, tickets }: Core,
  job: Job,
  { url, title }: Bookmark,
): Promise<Record<string, never>> {
  await requireOpen(profile, "readingList");
  await tickets.spendOnTab(job, { primitive: "library", add: url, title }, () =>
    chrome.readingList.addEntry({ url, title: title || url, hasBeenRead: false }).catch((cause) => {
      throw new Refusal("action_failed", `The browser did not add it: ${messageOf(cause)}`, {
        hint: "Run `abg reading-list list`.",
      });
    }),
  );
  return {};
}
