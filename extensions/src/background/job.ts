import type { Remote } from "../generated/protocol";
import type { CallerView } from "../shared/ui-protocol";
import type { Share } from "./shares";

/** Who asks. The name is the caller's own choice; `remote` is the Gateway's word, and is missing for a local caller. */
export interface Caller {
  agent: string;
  remote?: Remote;
}

export function isSameCaller(a: Caller, b: Caller): boolean {
  return a.agent === b.agent && a.remote?.kind === b.remote?.kind && a.remote?.grant === b.remote?.grant;
}

export function viewOfCaller({ agent, remote }: Caller): CallerView {
  return { agent, via: remote?.kind };
}

/** One request from a Gateway, on a tab that is shared. */
export interface Job extends Caller {
  share: Share;
  op: string;
  ticket: string;
  /** A policy keeps field values from it, unless the user allows them. */
  withhold: boolean;
  /** If a policy screens frames, the only other origins whose frames may show in a picture. */
  frameOrigins?: string[];
  /** In epoch milliseconds. */
  deadline: number;
  /** Aborts with a refusal when the caller goes away, or a little after the deadline. */
  patience: AbortSignal;
  /** Also aborts when the share ends. Everything but input that is already on its way gives up then. */
  signal: AbortSignal;
  /** Stops the clock, while the user is asked. */
  pause(): void;
}
