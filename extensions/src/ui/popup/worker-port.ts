import { type PopupAction, type PopupState, popupPort } from "../../shared/ui-protocol";
import type { Send } from "./section";

const reconnectDelayMs = 250;

/** Watches the worker's state. The browser may stop the worker at any time; connecting again wakes it. */
export function connectToWorker(tabId: number | undefined, onState: (state: PopupState) => void): Send {
  let port: chrome.runtime.Port | undefined;

  function connected(): chrome.runtime.Port {
    if (port) return port;
    port = chrome.runtime.connect({ name: popupPort });
    port.onMessage.addListener((news: PopupState | "close") => (news === "close" ? window.close() : onState(news)));
    port.onDisconnect.addListener(() => {
      // Reading the error keeps an expected disconnect off the extension's error page.
      void chrome.runtime.lastError;
      port = undefined;
      setTimeout(connected, reconnectDelayMs);
    });
    port.postMessage({ type: "watch", tabId } satisfies PopupAction);
    return port;
  }

  connected();
  return (action) => connected().postMessage(action);
}
