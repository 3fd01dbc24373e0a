import type { Share } from "../../src/background/tabs/shares";
import type { TabEvents } from "../../src/background/tabs/tab-events";
import { firefox, headerIn, type RequestDetails } from "./api";

/** With credentials at hand, Firefox asks the server again well within this time. */
const promptingMs = 800;

/**
 * Tells what Firefox's navigation events do not: that it is asking for a sign-in, or has opened a viewer of its own.
 * onAuthRequired is of no use, since only a listener that holds the request up hears it.
 */
export function followDocumentResponses(share: Share, events: TabEvents, until: AbortSignal): void {
  const { tabId } = share;
  const filter = { urls: ["<all_urls>"], tabId, types: ["main_frame"] };
  const { onHeadersReceived, onSendHeaders, onCompleted, onErrorOccurred } = firefox.webRequest;
  let prompting: ReturnType<typeof setTimeout> | undefined;
  const wentOn = (): void => clearTimeout(prompting);
  const answered = ({ url, statusCode, responseHeaders }: RequestDetails): void => {
    const type = headerIn(responseHeaders, "content-type") ?? "";
    share.viewer = /^application\/pdf/i.test(type) ? "PDF" : /[/+]json\b/i.test(type) ? "JSON" : undefined;
    wentOn();
    if (statusCode === 401 && headerIn(responseHeaders, "www-authenticate"))
      prompting = setTimeout(
        () => events.emit({ tabId, type: "failed", error: "INVALID_AUTH_CREDENTIALS", url }),
        promptingMs,
      );
  };
  onHeadersReceived.addListener(answered, filter, ["responseHeaders"]);
  until.addEventListener("abort", () => onHeadersReceived.removeListener(answered));
  for (const stage of [onSendHeaders, onCompleted, onErrorOccurred]) {
    stage.addListener(wentOn, filter);
    until.addEventListener("abort", () => stage.removeListener(wentOn));
  }
}
