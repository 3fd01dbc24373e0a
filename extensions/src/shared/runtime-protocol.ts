// What the background worker and the page runtime exchange. A Gateway reaches only PageCalls; the calls here are the
// worker's own, made after it has checked consent.
import type {
  Aim,
  Edit,
  Failure,
  Field,
  FieldKind,
  KeyStep,
  PageCalls,
  PointerStep,
  Target,
} from "../generated/protocol";
import type { ElementView } from "./ui-protocol";

export const runtimePort = "runtime";

/** What a write needs of its element. */
export type Need = { kind: "pointer" } | { kind: "field"; text: string };

/** The input of one write. */
export type Input =
  | { primitive: "pointer"; steps: PointerStep[] }
  | { primitive: "keyboard"; steps: KeyStep[] }
  | { primitive: "edit"; edit: Edit };

export interface Hold {
  ticket: string;
  target: Target;
  need: Need;
}

export interface Held {
  element: ElementView;
  secret: boolean;
  field?: FieldKind;
}

export type PageAim = Omit<Aim, "trusted">;

/** What the page saw of the input. */
export interface Landing {
  /** "missed": the input arrived somewhere else and was stopped. "unseen": none arrived in this document. */
  arrival: "landed" | "missed" | "unseen";
  /** A navigation to another document has begun. */
  leaving?: boolean;
  /** The address, if it changed within the document. */
  movedTo?: string;
  /** A link was followed that opens in another tab. */
  opening?: boolean;
  field?: Field;
  warning?: string;
}

type Nothing = Record<string, never>;

export interface WorkerCalls {
  /** Finds the element, pins it to the ticket and outlines it while the user is asked. */
  show: { args: Hold; result: Held };
  /** Checks the pinned element, or finds one if none is pinned, and guards it against input that misses. */
  aim: { args: Hold; result: PageAim };
  /** Gives the input from script, for a browser or a tab that has no trusted input. */
  perform: { args: { ticket: string; input: Input }; result: Nothing };
  settle: { args: { ticket: string }; result: Landing };
  release: { args: { ticket: string }; result: Nothing };
  /** Covers the secret fields, for a capture. */
  mask: { args: { capture: string }; result: Nothing };
  unmask: { args: { capture: string }; result: Nothing };
  ping: { args: Nothing; result: Nothing };
}

export type RuntimeCalls = PageCalls & WorkerCalls;

export type ToRuntime =
  /** First on every port: what outlasts a document. */
  | { type: "hello"; secrets: string[]; lastRef: number }
  | { type: "call"; id: number; name: keyof RuntimeCalls; args: unknown; origin: string; timeoutMs: number }
  | { type: "cancel"; id: number }
  /** The share has ended. */
  | { type: "goodbye" };

export type FromRuntime =
  | { type: "answer"; id: number; result?: unknown; error?: Failure; lastRef: number }
  | { type: "secrets"; secrets: string[] }
  | Landed;

/**
 * Sent as the input arrives, since a navigation or a dialog may keep the page from saying so later. It is sent again,
 * with the landing, if the page can tell that without being asked.
 */
export interface Landed {
  type: "landed";
  ticket: string;
  landing?: Landing;
}
