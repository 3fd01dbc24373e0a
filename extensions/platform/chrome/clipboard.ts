import type { Platform } from "../../src/background/platform";
import type { Clip } from "../../src/generated/protocol";
import { Refusal } from "../../src/shared/refusal";
import type { ClipboardRequest } from "./offscreen";

/** A worker has no clipboard, so an offscreen page does the work. */
export function offscreenClipboard(): Platform["clipboard"] {
  let opened: Promise<unknown> | undefined;
  let last: { clip: Clip; digest: string } | undefined;
  const ask = async (request: ClipboardRequest): Promise<string> => {
    // It outlasts the worker, and opening it twice fails.
    opened ??= chrome.offscreen
      .createDocument({
        url: "offscreen.html",
        reasons: ["CLIPBOARD"],
        justification: "To paste what an agent was allowed to.",
      })
      .catch(() => {});
    await opened;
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
