import { matching, requireOpen } from "../../src/background/inspect/library";
import type { Profile } from "../../src/background/tabs/profile";
import type { Bookmark, LibraryQuery } from "../../src/generated/protocol";
import { messageOf, Refusal } from "../../src/shared/refusal";

export async function readingList(profile: Profile, query: LibraryQuery): Promise<Bookmark[]> {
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

export async function addToReadingList(url: string, title: string): Promise<void> {
  await chrome.readingList.addEntry({ url, title: title || url, hasBeenRead: false }).catch((cause) => {
    throw new Refusal("action_failed", `The browser did not add it: ${messageOf(cause)}`, {
      hint: "Run `abg reading-list list`.",
    });
  });
}
