import { type ApprovalMode, operations } from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import type { WriteName } from "../shared/ui-protocol";
import type { Caller } from "./job";
import type { Share } from "./shares";
import type { Parts } from "./tickets";

export interface Question {
  op: WriteName;
  caller: Caller;
  allowable: boolean;
  /** The agent gave --approve. */
  willAsk: boolean;
  forced: boolean;
}

/** How a write may be consented to right now. It is asked when a ticket is issued, and again when it is used. */
export function approvalMode(
  { op, caller, allowable, willAsk, forced }: Question,
  share: Share,
  { profile: { settings }, allowances }: Parts,
): ApprovalMode {
  if (share.readOnly) {
    throw new Refusal("permission_required", "The user has made this share read-only.", {
      hint: 'Ask the user to switch off "Read-only" for this tab in the popup.',
    });
  }
  if (operations[op].class === "sandbox" && share.accessMode !== "all_tabs")
    throw new Refusal("sandbox_only", "This tab is not shared by all-tabs mode, so it may hold the user's own logins.");
  if (operations[op].class === "eval") {
    if (!settings.allowEval) throw new Refusal("eval_disabled", "JavaScript eval is switched off in this browser.");
    if (settings.autoMode) return forced ? "asked" : "auto";
    if (!willAsk) throw new Refusal("approval_required", "Each eval needs the user's approval.");
    return "asked";
  }
  if (forced || operations[op].class === "record") return "asked";
  if (!settings.askBeforeWrite) return "off";
  return allowable && allowances.has(share, caller) ? "allowance" : "asked";
}
