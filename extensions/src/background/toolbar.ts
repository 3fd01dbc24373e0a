import type { Share, Shares } from "./shares";
import type { TabEvents } from "./tab-events";

/** Shows on the toolbar icon which tabs are shared. */
export function showSharesOnToolbar(shares: Shares, events: TabEvents): void {
  const shown = new Map<number, string>();
  const show = (tabId: number, share?: Share): void => {
    const title = !share ? "toolbarIdle" : share.readOnly ? "toolbarSharedReadOnly" : "toolbarShared";
    const text = share ? (share.ref ?? "ON") : "";
    if (shown.get(tabId) === title + text) return;
    if (share) shown.set(tabId, title + text);
    else shown.delete(tabId);
    const icon = share ? "shared" : "idle";
    // They fail if the tab has closed meanwhile.
    void Promise.allSettled([
      chrome.action.setIcon({ tabId, path: { 16: `/icons/${icon}-16.png`, 32: `/icons/${icon}-32.png` } }),
      chrome.action.setTitle({ tabId, title: chrome.i18n.getMessage(title) }),
      chrome.action.setBadgeText({ tabId, text }),
      chrome.action.setBadgeBackgroundColor({ tabId, color: "#14684a" }),
    ]);
  };
  const showAll = (): void => {
    for (const share of shares.all) show(share.tabId, share);
  };
  shares.changed.on(showAll);
  shares.ended.on(({ tabId }) => show(tabId));
  // The browser resets a tab's icon with each new document.
  events.on(({ tabId, type }) => (type === "committed" || type === "loaded") && shown.delete(tabId) && showAll());
  showAll();
}
