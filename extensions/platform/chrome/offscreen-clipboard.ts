import { writeAndDigest } from "../../src/shared/clipboard-page";
import type { Clip } from "../../src/shared/input";

export interface ClipboardRequest {
  type: "clipboard";
  clip?: Clip;
}

chrome.runtime.onMessage.addListener((request: ClipboardRequest, sender, respond) => {
  // A content script can send messages too.
  if (request?.type !== "clipboard" || sender.tab) return false;
  void writeAndDigest(request.clip).then(respond);
  return true;
});
