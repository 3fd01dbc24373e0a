import type { Screen } from "../../src/background/consent/approvals";

/** iOS has no windows, so a question is a tab. Afterwards the user is back in the tab that they were in. */
export function screenOfTabs(): Screen {
  const questions = new Set<number | undefined>();
  let usersTab: number | undefined;
  return async ({ url, closedByUser }) => {
    const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
    if (!questions.has(front?.id)) usersTab = front?.id;
    const { id = Number.NaN } = await chrome.tabs.create({ url: chrome.runtime.getURL(url), active: true });
    questions.add(id);
    const removed = (tabId: number): void => void (tabId === id && closedByUser());
    chrome.tabs.onRemoved.addListener(removed);
    return async () => {
      chrome.tabs.onRemoved.removeListener(removed);
      questions.delete(id);
      const next = [...questions].at(-1) ?? usersTab;
      // Someone who has gone to another tab meanwhile stays there.
      if ((await chrome.tabs.get(id)).active && next !== undefined)
        await chrome.tabs.update(next, { active: true }).catch(() => {});
      await chrome.tabs.remove(id);
    };
  };
}
