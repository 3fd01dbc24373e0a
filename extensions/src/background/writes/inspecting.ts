import { Refusal } from "../../shared/refusal";
import { addressOfBookmark, requireOpen } from "../library";
import { webOrigin } from "../shares";
import type { Writes } from "./write";

function needWebAddress(url: string | undefined): void {
  if (!webOrigin(url)) throw new Refusal("invalid_argument", "Only http and https addresses can be used.");
}

export const inspectingWrites: Writes<"state" | "sandbox" | "bookmarks open" | "reading-list add"> = {
  state({ kind, name, key }) {
    const glob = name ?? key ?? "*";
    return { allowable: false, intent: { store: kind, item: glob }, act: { primitive: "reveal", kind, glob } };
  },

  sandbox({ action, width, height, mobile, storage, key, value, url }) {
    if (action === "tab-create") needWebAddress(url);
    const viewport = action === "viewport" ? `${width} × ${height}${mobile ? ", mobile" : ""}` : undefined;
    const shown = action.startsWith("storage")
      ? { store: storage ?? "session-storage", item: key, text: value }
      : action === "tab-create"
        ? { url }
        : {};
    return {
      allowable: false,
      intent: { sandbox: action, viewport, ...shown },
      act: {
        primitive: "sandbox",
        change: { action, width, height, mobile: mobile || undefined, storage, key, value, url },
      },
    };
  },

  async "bookmarks open"({ id }, { profile }) {
    const url = await addressOfBookmark(profile, id);
    return { allowable: false, intent: { url }, act: { primitive: "library", open: url } };
  },

  async "reading-list add"({ url, title = "" }, { profile }) {
    needWebAddress(url);
    await requireOpen(profile, "readingList");
    return { allowable: false, intent: { url, item: title }, act: { primitive: "library", add: url, title } };
  },
};
