// Firefox tells an extension nothing of a page's console or dialogs, so this content script stands in front of them.
// To be there before the page's own scripts, it starts in every tab of a shared host. Where the tab is not shared it has
// sent nothing by the time it is told so, and takes itself out again.
import type { Level, Message } from "../../src/generated/protocol";
import { cut, longestMessage } from "../../src/shared/cut";
import { describe, lineOf } from "./console-text";
import { type FromHooks, hooksPort } from "./hooks-protocol";

type Callable = (...args: unknown[]) => unknown;
declare function exportFunction(func: Callable, scope: object): Callable;

/** As many as the journal keeps. */
const mostLines = 1000;
const levels: Record<string, Level> = {
  ...{ debug: "debug", info: "info", warn: "warn", error: "error", assert: "error" },
  ...{ log: "log", trace: "log", dir: "log", table: "log", group: "log", groupCollapsed: "log" },
};

function hook(): () => boolean {
  const page = (window as unknown as { wrappedJSObject: Record<string, unknown> }).wrappedJSObject;
  const port = chrome.runtime.connect({ name: hooksPort });
  const ended = new AbortController();
  const { signal } = ended;
  let reporting = false;
  let lines: { message: Message; at: number }[] = [];
  let dropped = 0;
  let dialog: FromHooks | undefined;

  const send = (news: FromHooks): void => void (reporting && !signal.aborted && port.postMessage(news));
  const flush = (): void => {
    if (!reporting || lines.length === 0) return;
    send({ type: "console", lines: lines.slice(-mostLines), dropped: dropped + Math.max(0, lines.length - mostLines) });
    [lines, dropped] = [[], 0];
  };
  const log = (message: Message): void => {
    if (lines.length === 0) void Promise.resolve().then(flush);
    lines.push({ message: { ...message, text: cut(message.text, longestMessage) }, at: Date.now() });
    if (lines.length >= 2 * mostLines) dropped += lines.splice(0, mostLines).length;
  };

  /** `around` must call the original, whatever else it does. */
  const wrap = (owner: unknown, name: string, around: (args: unknown[], call: () => unknown) => unknown): void => {
    const holder = Object(owner) as Record<string, unknown>;
    const original = holder[name];
    if (typeof original !== "function") return;
    const standIn = exportFunction((...args) => {
      const call = (): unknown => Reflect.apply(original, owner, args);
      return signal.aborted ? call() : around(args, call);
    }, window);
    holder[name] = standIn;
    // What is read back through the page's object is another wrapper than `standIn`.
    const placed = holder[name];
    signal.addEventListener("abort", () => holder[name] === placed && Reflect.set(holder, name, original));
  };

  for (const [name, level] of Object.entries(levels)) {
    wrap(page.console, name, (args, call) => {
      if (name !== "assert" || !args[0])
        log({ level, text: lineOf(name === "assert" ? args.slice(1) : args), source: caller() });
      return call();
    });
  }
  for (const type of ["alert", "confirm", "prompt"]) {
    wrap(page, type, ([message = ""], call) => {
      flush();
      dialog = { type: "dialog", dialog: { type, message: cut(describe(message), longestMessage) } };
      send(dialog);
      try {
        return call();
      } finally {
        dialog = undefined;
        send({ type: "dialog" });
      }
    });
  }
  const uncaught = (text: string, source?: string): void => log({ level: "error", text, source, uncaught: true });
  window.addEventListener(
    "error",
    ({ isTrusted, message, filename, lineno, colno }) =>
      isTrusted && message && uncaught(`Uncaught ${message}`, cut(`${filename}:${lineno}:${colno}`, 2000)),
    { signal },
  );
  window.addEventListener(
    "unhandledrejection",
    ({ isTrusted, reason }) => isTrusted && uncaught(`Uncaught (in promise) ${describe(reason)}`),
    { signal },
  );
  window.navigation?.addEventListener(
    "navigate",
    ({ isTrusted, destination }) =>
      isTrusted && !destination.sameDocument && send({ type: "leaving", url: destination.url.slice(0, 1024) }),
    { signal },
  );
  window.addEventListener("pagehide", flush, { signal });

  port.onMessage.addListener(() => {
    reporting = true;
    flush();
    if (dialog) send(dialog);
  });
  port.onDisconnect.addListener(() => ended.abort());
  return () => !signal.aborted;
}

function caller(): string | undefined {
  const place = /@(https?:\S+)/.exec(new Error().stack ?? "")?.[1];
  return place && cut(place, 2000);
}

// The background page injects this file whenever a share has no hooks, also into a document that already has them.
const hooked = Symbol.for("abg.hooks");
const world = globalThis as { [hooked]?: () => boolean };
if (!world[hooked]?.()) world[hooked] = hook();
