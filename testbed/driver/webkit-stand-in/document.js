// The stand-in's end in a web page: it runs the extension's scripts there, and carries their ports. It comes first in
// every document, so that its listener can keep its messages from the page.
(function plumb() {
  document.currentScript?.remove();
  const mark = Symbol.for("stand-in");
  const browser = top.opener;
  if (window[mark] || !browser) return;
  Object.defineProperty(window, mark, { value: true });
  const [documentId, run] = [String(Math.random()).slice(2), Function];
  const tell = (type, details) => browser.postMessage({ standIn: type, documentId, ...details }, "*");

  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (init) {
    const root = attachShadow.call(this, init);
    Object.defineProperty(this, mark, { value: root });
    return root;
  };
  const shadowOf = (element) => element.shadowRoot ?? element[mark] ?? null;

  let messages;
  const onConnect = [];
  const ports = new Map();
  const chrome = {
    dom: { openOrClosedShadowRoot: shadowOf },
    i18n: {
      getMessage: (key, values = []) => messages[key]?.message.replace(/\$(\d)/g, (_, n) => values[n - 1]) ?? "",
    },
    runtime: {
      id: "stand-in",
      onConnect: { addListener: (listener) => onConnect.push(listener) },
      sendMessage: async () => tell("wake"),
    },
  };

  // A frame with no address of its own did not come through the proxy.
  function adoptFrames(scope) {
    for (const element of scope.querySelectorAll("*")) {
      if (element.contentDocument?.URL.startsWith("about:")) element.contentWindow.eval(`(${plumb})()`);
      const inner = element.contentDocument ?? shadowOf(element);
      if (inner) adoptFrames(inner);
    }
  }

  const requests = {
    execute(request) {
      messages ??= request.messages;
      return run("chrome", request.source)(chrome);
    },
    adoptFrames: () => adoptFrames(document),
    reload: () => location.reload(),
    go: ({ steps }) => history.go(steps),
    connect({ port, name }) {
      const [onMessage, onDisconnect] = [[], []];
      ports.set(port, { onMessage, onDisconnect });
      for (const listener of onConnect)
        listener({
          name,
          onMessage: { addListener: (added) => onMessage.push(added) },
          onDisconnect: { addListener: (added) => onDisconnect.push(added) },
          postMessage: (message) => tell("message", { port, json: JSON.stringify(message) }),
        });
    },
    message({ port, json }) {
      for (const listener of ports.get(port)?.onMessage ?? []) listener(JSON.parse(json));
    },
    disconnect({ port }) {
      for (const listener of ports.get(port)?.onDisconnect ?? []) listener();
      ports.delete(port);
    },
  };

  addEventListener(
    "message",
    async (event) => {
      const { standIn: type, id } = Object(event.data);
      if (!type) return;
      event.stopImmediatePropagation();
      if (event.data.documentId !== documentId) return;
      try {
        const result = await requests[type](event.data);
        if (id) tell("answer", { id, json: JSON.stringify(result ?? null) });
      } catch (cause) {
        tell("answer", { id, error: String(cause) });
      }
    },
    true,
  );

  let told = "";
  function describe() {
    const now = { url: location.href, title: document.title };
    if (told !== JSON.stringify(now)) tell("changed", now);
    told = JSON.stringify(now);
  }
  tell("committed", { url: location.href });
  if (window === top) {
    new MutationObserver(describe).observe(document, { subtree: true, childList: true, characterData: true });
    navigation.addEventListener("currententrychange", describe);
    addEventListener("beforeunload", () => tell("navigating"));
    addEventListener("DOMContentLoaded", () => tell("parsed"));
    addEventListener("load", () => setTimeout(() => tell("loaded")));
  }
  addEventListener("pagehide", () => tell("gone"));
})();
