import { Refusal } from "../../shared/refusal";
import { traits } from "../../shared/traits";
import type { Platform } from "../tabs/platform";
import type { Share } from "../tabs/shares";
import type { TabEvents } from "../tabs/tab-events";

const beginningMs = 2000;

/** Only the page knows its history, and only the entries of its own origin. The browser ignores a step past the end. */
export async function historyEntry(
  { tabId }: Share,
  steps: number,
  events: TabEvents,
): ReturnType<Platform["history"]> {
  const func = (by: number): { url?: string; none: boolean } => {
    const entries = navigation.entries();
    const entry = entries[(navigation.currentEntry?.index ?? Number.NaN) + by];
    return { url: entry?.url ?? undefined, none: !entry && entries.length === history.length };
  };
  const [injection] = await inPage(tabId, func, steps);
  const none = new Refusal("navigation_failed", `There is no web page to go ${steps < 0 ? "back" : "forward"} to.`, {
    hint: "Use `abg navigate`.",
  });
  if (injection?.result?.none) throw none;
  const url = injection?.result?.url;
  const go = async (): Promise<void> => {
    const recording = events.record(tabId);
    try {
      // Safari's own step passes over entries that no tap led to, and so could end elsewhere than the user was told.
      if (traits.phone && injection) await inPage(tabId, (by) => history.go(by), steps);
      else await (steps < 0 ? chrome.tabs.goBack(tabId) : chrome.tabs.goForward(tabId));
      const begun = (): boolean => recording.has("navigating", "committed", "movedWithin", "closed");
      if (!url && !(await recording.until(begun, AbortSignal.timeout(beginningMs)))) throw none;
    } finally {
      recording.stop();
    }
  };
  return { url, go };
}

function inPage<Result>(tabId: number, func: (by: number) => Result, steps: number) {
  return chrome.scripting
    .executeScript({ target: { tabId }, func, args: [steps], injectImmediately: true })
    .catch(() => []);
}
