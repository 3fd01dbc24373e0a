import { type TabEvent, type TabEvents, wasAborted } from "../../src/background/tabs/tab-events";

const aborted = "NS_BINDING_ABORTED";
/** Between the two processes of one load, the tab has stopped loading for less than this. */
const handoverMs = 500;
/** Firefox gives only the number of an error. */
const errorNames: Record<string, string> = {
  2152398850: aborted,
  2152398861: "NS_ERROR_CONNECTION_REFUSED",
  2152398862: "NS_ERROR_NET_TIMEOUT",
  2152398864: "NS_ERROR_OFFLINE",
  2152398868: "NS_ERROR_NET_RESET",
  2152398878: "NS_ERROR_UNKNOWN_HOST",
};

/**
 * Firefox says that a navigation was aborted when it only hands it to another process, and that it has loaded when it
 * has become a download. So an abort counts once the tab has stayed stopped, and a load only after its commit.
 */
export function translateNavigations(events: TabEvents): void {
  const underWay = new Map<number, { abort?: () => void }>();
  const stopped = (tabId: number, { status }: { status?: string }): void => {
    const navigation = underWay.get(tabId);
    if (status === "complete" && navigation?.abort)
      setTimeout(() => underWay.get(tabId) === navigation && navigation.abort?.(), handoverMs);
  };
  chrome.tabs.onUpdated.addListener(stopped);
  events.translate = (given, emit) => {
    const { tabId } = given;
    const event: TabEvent =
      given.type === "failed"
        ? { ...given, error: errorNames[given.error.replace(/\D/g, "")] ?? given.error }
        : given.type === "loaded" && underWay.has(tabId)
          ? { tabId, type: "failed", error: aborted, url: "" }
          : given;
    const navigation = underWay.get(tabId);
    if (event.type === "failed" && wasAborted(event.error) && navigation) {
      navigation.abort = () => underWay.delete(tabId) && emit(event);
      chrome.tabs.get(tabId).then(
        (tab) => underWay.get(tabId) === navigation && stopped(tabId, tab),
        () => {},
      );
      return;
    }
    if (event.type === "navigating") underWay.set(tabId, {});
    else if (/^(committed|failed|closed)$/.test(event.type)) underWay.delete(tabId);
    emit(event);
  };
}
