import type { Services } from "../../src/background/start";

type Uses = Pick<Services, "shares" | "events" | "documents" | "watcher">;

/**
 * Safari has no event for a move within a document or for a tab that a page opens, and tells of no navigation to a site
 * that the extension may not see. The tab's own events stand in for them.
 */
export function inferNavigations({ shares, events, documents, watcher }: Uses): void {
  const addresses = new Map(shares.all.map(({ tabId, url }) => [tabId, url]));
  shares.began.on(({ tabId, url }) => addresses.set(tabId, url));
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
    if (frameId === 0 && addresses.has(tabId)) addresses.set(tabId, url);
  });
  chrome.tabs.onRemoved.addListener((tabId) => addresses.delete(tabId));
  chrome.tabs.onCreated.addListener(({ openerTabId: tabId }) => {
    if (tabId !== undefined) events.emit({ tabId, type: "openedTab" });
  });
  chrome.tabs.onUpdated.addListener(async (tabId, change, tab) => {
    const { url } = tab;
    if (!addresses.has(tabId)) return;
    if (!url && change.status === "complete") {
      addresses.delete(tabId);
      watcher.updated(tab);
      events.emit({ tabId, type: "navigating" });
      events.emit({ tabId, type: "committed", documentId: undefined });
      events.emit({ tabId, type: "loaded" });
    }
    const share = shares.ofTab(tabId);
    if (!share || !url || url === addresses.get(tabId)) return;
    const before = documents.connected(share)?.id;
    const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
    if (!frame || frame.documentId !== before || frame.url !== url) return;
    addresses.set(tabId, url);
    events.emit({ tabId, type: "movedWithin", url });
  });
}
