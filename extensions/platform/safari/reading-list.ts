import { messageOf, Refusal } from "../../src/shared/refusal";

/** What SafariWebExtensionHandler.swift answers. */
interface Reply {
  added?: boolean;
  error?: string;
}

/** Only an app can add to the Reading List. Safari sends to the one around the extension, whatever name is given. */
export async function addToReadingList(url: string, title: string): Promise<void> {
  const reply: Reply | undefined = await chrome.runtime
    .sendNativeMessage("abg", { v: 1, type: "addToReadingList", url: new URL(url).href, title })
    .catch((cause) => ({ error: messageOf(cause) }));
  if (reply?.added !== true)
    throw new Refusal("action_failed", `iOS did not add it: ${reply?.error ?? "the app gave no answer"}`, {
      hint: "Ask the user to add it from Safari's share sheet.",
    });
}
