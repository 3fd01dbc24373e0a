// What the hooks in a page and the background page say to each other.
import type { Dialog, Level, Message } from "../../src/generated/protocol";

export const hooksPort = "hooks";

/** The hooks say nothing until they get this. If their document is not shared, the port is closed instead. */
export type ToHooks = "report";

export type FromHooks =
  | { type: "console"; lines: { message: Message; at: number }[]; dropped: number }
  /** Without a dialog: it has been answered. */
  | { type: "dialog"; dialog?: Dialog }
  | { type: "leaving"; url: string };

/** The events by which the hooks and their stand-ins in the page's world find each other, and part. */
export const hookEvents = { ask: "abg-hooks-ask", offer: "abg-hooks-offer", end: "abg-hooks-end" };

export const consoleLevels: Record<string, Level> = {
  ...{ debug: "debug", info: "info", warn: "warn", error: "error", assert: "error" },
  ...{ log: "log", trace: "log", dir: "log", table: "log", group: "log", groupCollapsed: "log" },
};
export const dialogTypes = ["alert", "confirm", "prompt"];

/** Takes the name of a function that the page calls, or "answered" when a dialog's has returned. */
export type Report = (name: string, args: unknown[]) => void;
