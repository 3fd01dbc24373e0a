// Firefox tells an extension nothing of a page's console or dialogs, so this content script hears of them from stand-ins.
// To be there before the page's own scripts, it starts in every tab of a shared host. Where the tab is not shared it has
// sent nothing by the time it is told so, and takes itself out again.
import type { Message } from "../../src/generated/protocol";
import { cut, longestMessage } from "../../src/shared/cut";
import { describe, lineOf } from "./console-text";
import { consoleLevels, dialogTypes, type FromHooks, hookEvents, hooksPort, type Report } from "./hooks-protocol";

declare function exportFunction(func: Report, scope: object): Report;

/** As many as the journal keeps. */
const mostLines = 1000;
const mostArguments = 100;

function hook(): () => boolean {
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

  const report: Report = (name, given) => {
    if (signal.aborted) return;
    const own = Reflect.get(given, "wrappedJSObject") ?? given; // The browser's view of a list leaves its functions out.
    const args = Array.from({ length: Math.min(given.length, mostArguments) }, (_, i): unknown => own[i]);
    const level = consoleLevels[name];
    if (dialogTypes.includes(name)) {
      flush();
      dialog = { type: "dialog", dialog: { type: name, message: cut(describe(args[0] ?? ""), longestMessage) } };
      send(dialog);
    } else if (name === "answered") {
      dialog = undefined;
      send({ type: "dialog" });
    } else if (typeof level === "string" && (name !== "assert" || !args[0])) {
      log({ level, text: lineOf(name === "assert" ? args.slice(1) : args), source: caller() });
    }
  };
  const isTaken = (): boolean =>
    !window.dispatchEvent(
      new CustomEvent(hookEvents.offer, { detail: exportFunction(report, window), cancelable: true }),
    );
  if (!isTaken()) window.addEventListener(hookEvents.ask, isTaken, { once: true, signal });
  signal.addEventListener("abort", () => window.dispatchEvent(new Event(hookEvents.end)));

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
