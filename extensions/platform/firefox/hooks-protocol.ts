// What the hooks in a page and the background page say to each other.
import type { Dialog, Message } from "../../src/generated/protocol";

export const hooksPort = "hooks";

/** The hooks say nothing until they get this. If their document is not shared, the port is closed instead. */
export type ToHooks = "report";

export type FromHooks =
  | { type: "console"; lines: { message: Message; at: number }[]; dropped: number }
  /** Without a dialog: it has been answered. */
  | { type: "dialog"; dialog?: Dialog }
  | { type: "leaving"; url: string };
