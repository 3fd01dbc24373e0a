import type { Platform } from "../../src/background/platform";
import type { Share } from "../../src/background/shares";
import { Refusal } from "../../src/shared/refusal";

/** Only the page knows its history, and only the entries of its own origin. The browser ignores a step past the end. */
export async function historyEntry({ tabId }: Share, steps: number): ReturnType<Platform["history"]> {
  const func = (by: number): { url?: string; none: boolean } => {
    const entries = navigation.entries();
    const entry = entries[(navigation.currentEntry?.index ?? Number.NaN) + by];
    return { url: entry?.url ?? undefined, none: !entry && entries.length === history.length };
  };
  const [injection] = await chrome.scripting
    .executeScript({ target: { tabId }, func, args: [steps], injectImmediately: true })
    .catch(() => []);
  if (injection?.result?.none)
    throw new Refusal("navigation_failed", `There is no web page to go ${steps < 0 ? "back" : "forward"} to.`, {
      hint: "Use `abg navigate`.",
    });
  return {
    url: injection?.result?.url,
    go: () => (steps < 0 ? chrome.tabs.goBack(tabId) : chrome.tabs.goForward(tabId)),
  };
}
