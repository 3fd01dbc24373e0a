import { permissionFor, traits } from "../../shared/traits";
import type { ActiveTab, ShareView } from "../../shared/ui-protocol";
import { onPress } from "../common/controls";
import { create, find, setContent } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { message, phrase } from "../common/i18n";
import type { Section } from "./section";

export const activeTabSection: Section = (send) => {
  const share = find("#share");
  const stop = find("#stop");
  const annotate = find("#annotate");
  let tabId: number | undefined;
  let origin = "";

  onPress(share, () => {
    if (tabId === undefined) return;
    send({ type: "share", tabId });
    if (traits.sitePermissions) void chrome.permissions.request(permissionFor(origin));
  });
  onPress(stop, () => tabId !== undefined && send({ type: "stop", tabId }));
  onPress(annotate, () => tabId !== undefined && send({ type: "annotate", tabId }));

  return ({ activeTab, shares, annotateFailed }) => {
    tabId = activeTab?.tabId;
    origin = activeTab?.origin ?? "";
    const status = activeTab?.status ?? "unshareable";
    const ownShare = shares.find((candidate) => candidate.tabId === tabId);

    find("#active-tab").dataset.status = status;
    setContent(find("#tab-status"), statusLabel(status, activeTab?.ref ?? ownShare?.ref));
    setContent(find("#tab-title"), activeTab?.title ? foreignLine(activeTab.title) : "");
    // A page that cannot be shared may have the opaque origin "null".
    setContent(find("#tab-origin"), activeTab && status !== "unshareable" ? foreignOrigin(activeTab.origin) : "");
    setContent(find("#tab-note"), explanation(activeTab, ownShare));
    setContent(share, message(status === "resumable" ? "resumeSharing" : "shareTab"));
    share.hidden = status !== "shareable" && status !== "resumable";
    stop.hidden = annotate.hidden = status !== "shared";
    find("#annotate-error").hidden = !annotateFailed;
  };
};

export async function showShortcut(): Promise<void> {
  const commands = await chrome.commands.getAll();
  const keys = commands.find((command) => command.name === "toggle-share")?.shortcut;
  setContent(find("#shortcut"), keys ? phrase("shortcutHint", create("kbd", "", keys)) : message("shortcutUnset"));
}

function statusLabel(status: ActiveTab["status"], ref: string | undefined): Node {
  if (status !== "shared") return phrase("tabNotShared");
  return ref ? phrase("tabSharedAs", foreignLine(ref)) : phrase("tabShared");
}

function explanation(tab: ActiveTab | undefined, share: ShareView | undefined): Node {
  switch (tab?.status) {
    case "shareable":
      return phrase("tabShareableNote");
    case "shared":
      if (share?.barred) return phrase("tabBarredNote");
      return phrase(share?.readOnly ? "tabReadOnlyNote" : "tabSharedNote");
    case "resumable":
      return tab.ref ? phrase("tabResumableAsNote", foreignLine(tab.ref)) : phrase("tabResumableNote");
    case "unshareable":
      return phrase("tabUnshareableNote");
    case undefined:
      return phrase("tabMissingNote");
  }
}
