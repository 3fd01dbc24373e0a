import type { VNode } from "preact";
import { foreignLine } from "./foreign-text";
import { message } from "./i18n";

/** Error codes stay as the CLI and the audit log spell them. */
export function outcomeLabel(outcome: string): VNode {
  if (outcome === "ok") return <span class="outcome">{message("outcomeOk")}</span>;
  if (outcome === "pending") return <span class="outcome pending">{message("outcomePending")}</span>;
  return <span class="outcome failed">{foreignLine(outcome)}</span>;
}
