import type { Share } from "../../src/background/tabs/shares";
import type { TabEvents } from "../../src/background/tabs/tab-events";
import { firefox, type RequestDetails } from "./api";

/** Tells what Firefox's navigation events do not: that it is asking for a sign-in, or has opened a viewer of its own. */
export function followDocumentResponses(share: Share, events: TabEvents, until: AbortSignal): void {
  const { tabId } = share;
  const filter = { urls: ["<all_urls>"], tabId, types: ["main_frame"] };
  const { onAuthRequired, onHeadersReceived } = firefox.webRequest;
  const asked = ({ url }: RequestDetails): void =>
    events.emit({ tabId, type: "failed", error: "INVALID_AUTH_CREDENTIALS", url });
  const answered = ({ responseHeaders = [] }: RequestDetails): void => {
    const type = responseHeaders.find(({ name }) => name.toLowerCase() === "content-type")?.value ?? "";
    share.viewer = /^application\/pdf/i.test(type) ? "PDF" : /[/+]json\b/i.test(type) ? "JSON" : undefined;
  };
  onAuthRequired.addListener(asked, filter, ["blocking"]);
  onHeadersReceived.addListener(answered, filter, ["responseHeaders"]);
  until.addEventListener("abort", () => {
    onAuthRequired.removeListener(asked);
    onHeadersReceived.removeListener(answered);
  });
}
