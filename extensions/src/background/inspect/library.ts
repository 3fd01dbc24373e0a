// Bookmarks and the Reading List. Each is behind its own switch and its own permission.
import type { Bookmark, LibraryQuery } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { traits } from "../../shared/traits";
import { type Library, libraries } from "../../shared/ui-protocol";
import type { Profile } from "../tabs/profile";
import { scrub } from "../tabs/redact";
import { webOrigin, wholeProfile } from "../tabs/shares";

const switchNames: Record<Library, string> = { bookmarks: "Bookmarks", readingList: "Reading List" };

/** A switch counts as on only once the browser's own prompt has been answered too. */
export async function isOpen(profile: Profile, library: Library): Promise<boolean> {
  if (!profile.settings[library]) return false;
  // A phone's Reading List is reached through the app around the extension, and has no permission of its own.
  if (traits.phone) return library === "readingList";
  return chrome.permissions.contains({ permissions: [library] }).catch(() => false);
}

export async function requireOpen(profile: Profile, library: Library): Promise<void> {
  if (await isOpen(profile, library)) return;
  throw new Refusal("permission_required", `The user has not opened their ${switchNames[library]} to agents.`, {
    hint: `Ask the user to switch on "${switchNames[library]}" in the popup's settings.`,
  });
}

export function returnClosedLibraries(profile: Profile): void {
  if (traits.phone) return;
  profile.changed.on(() => {
    for (const library of libraries)
      if (!profile.settings[library] && (library !== "readingList" || traits.readingList))
        chrome.permissions.remove({ permissions: [library] }).catch(() => {});
  });
}

/** The words are looked for in what the agent would see, so that a search cannot test a guess at a credential. */
export function matching(all: Bookmark[], { words = "" }: LibraryQuery): Bookmark[] {
  const wanted = words.toLowerCase().split(/\s+/);
  return scrub(wholeProfile, all).filter(({ title, url }) =>
    wanted.every((word) => `${title} ${url}`.toLowerCase().includes(word)),
  );
}

export async function bookmarks(profile: Profile, query: LibraryQuery): Promise<Bookmark[]> {
  return matching(await bookmarksAsSaved(profile, query.id), query);
}

async function bookmarksAsSaved(profile: Profile, wanted?: string): Promise<Bookmark[]> {
  await requireOpen(profile, "bookmarks");
  const within = (nodes: chrome.bookmarks.BookmarkTreeNode[], path: string[]): Bookmark[] =>
    nodes.flatMap(({ id, title, url, dateAdded = 0, children = [] }) =>
      url
        ? [{ id, title, url, folder: path.join("/"), addedAt: new Date(dateAdded).toISOString() }]
        : within(children, title ? [...path, title] : path),
    );
  const found = within(await chrome.bookmarks.getTree(), []).filter(({ id }) => (wanted ?? id) === id);
  if (wanted === undefined || found.length > 0) return found;
  throw new Refusal("invalid_argument", "No bookmark has that id.", { hint: "Run `abg bookmarks list`." });
}

export async function addressOfBookmark(profile: Profile, id: string): Promise<string> {
  const [{ url } = { url: "" }] = await bookmarksAsSaved(profile, id);
  if (webOrigin(url)) return url;
  throw new Refusal("invalid_argument", "That bookmark is not an http or https address.", {
    hint: "Ask the user to open it.",
  });
}
