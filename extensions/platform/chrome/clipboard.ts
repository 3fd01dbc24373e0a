import type { Platform } from "../../src/background/platform";
import type { Clip } from "../../src/generated/protocol";
import { Refusal } from "../../src/shared/refusal";
import type { ClipboardRequest } from "./offscreen-clipboard";

/** A worker has no clipboard, so an offscreen page does the work. */
export function offscreenClipboard(openPage: () => Promise<unknown>): Platform["clipboard"] {
  let last: { clip: Clip; digest: string } | undefined;
  const ask = async (request: ClipboardRequest): Promise<string> => {
    await openPage();
    return chrome.runtime.sendMessage(request);
  };
  return {
    async write(clip) {
      const digest = await ask({ type: "clipboard", clip });
      if (!digest) throw new Refusal("action_failed", "The browser did not put that on the clipboard.");
      last = { clip, digest };
    },
    own: async () => (last && (await ask({ type: "clipboard" })) === last.digest ? last.clip : undefined),
  };
}
