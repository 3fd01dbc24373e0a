import { cookieItem } from "../../src/background/inspect/state";
import type { Share } from "../../src/background/tabs/shares";
import type { StoredItem } from "../../src/generated/protocol";
import { Refusal } from "../../src/shared/refusal";

/** Each of Safari's profiles has its own cookies, and the default store may be another's. */
export async function cookies({ tabId, url }: Share): Promise<StoredItem[]> {
  const store = (await chrome.cookies.getAllCookieStores()).find(({ tabIds }) => tabIds.includes(tabId));
  if (!store) throw new Refusal("action_failed", "Safari does not say which cookies are this tab's.");
  return (await chrome.cookies.getAll({ url, storeId: store.id })).map(cookieItem);
}
