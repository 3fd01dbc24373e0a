import type { Share } from "./shares";

/** One request from a Gateway, on a tab that is shared. */
export interface Job {
  share: Share;
  op: string;
  agent: string;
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
