import type { Platform } from "../../src/background/tabs/platform";
import { type Share, webOrigin } from "../../src/background/tabs/shares";
import { Refusal } from "../../src/shared/refusal";
import type { Debugger } from "./debugger";

interface History {
  currentIndex: number;
  entries: { id: number; url: string }[];
}

/** Through the debugger where it can attach: the tabs API skips the pages that no person has touched. */
export async function historyEntry(share: Share, steps: number, cdp: Debugger): ReturnType<Platform["history"]> {
  const none = new Refusal("navigation_failed", `There is no web page to go ${steps < 0 ? "back" : "forward"} to.`, {
    hint: "Use `abg navigate`.",
  });
  const history = await cdp
    .require(share)
    .then(() => cdp.send<History>(share, "Page.getNavigationHistory"))
    .catch(() => undefined);
  if (!history) {
    return {
      go: () =>
        (steps < 0 ? chrome.tabs.goBack(share.tabId) : chrome.tabs.goForward(share.tabId)).catch(() =>
          Promise.reject(none),
        ),
    };
  }
  const entry = history.entries[history.currentIndex + steps];
  if (!entry || !webOrigin(entry.url)) throw none;
  return { url: entry.url, go: () => cdp.send(share, "Page.navigateToHistoryEntry", { entryId: entry.id }) };
}
