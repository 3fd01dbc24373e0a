const reconnectDelayMs = 250;

interface Listener<Action, News> {
  /** Sent first on each connection. */
  greeting(): Action;
  heard(news: News): void;
  lost?(): void;
}

/** Keeps a port to the worker. The browser may stop the worker at any time; connecting again wakes it. */
export function connectToWorker<Action, News>(
  name: string,
  listener: Listener<Action, News>,
): (action: Action) => void {
  let port: chrome.runtime.Port | undefined;

  function connected(): chrome.runtime.Port {
    if (port) return port;
    port = chrome.runtime.connect({ name });
    port.onMessage.addListener((news: News) => listener.heard(news));
    port.onDisconnect.addListener(() => {
      // Reading the error keeps an expected disconnect off the extension's error page.
      void chrome.runtime.lastError;
      port = undefined;
      listener.lost?.();
      setTimeout(connected, reconnectDelayMs);
    });
    port.postMessage(listener.greeting());
    return port;
  }

  connected();
  return (action) => connected().postMessage(action);
}
