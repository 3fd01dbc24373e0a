// The page runtime's calls that keep secrets out of pictures and results.
import type { Box, GetArgs, Point, Property, Target } from "../generated/protocol";

type Nothing = Record<string, never>;

/** Which of the frames that a runtime cannot look into may show in a picture. */
export interface FrameAccess {
  /** The origins of those that may not. */
  closed: string[];
  /** If there are such, those that may: each by the frame that holds it, and its index there. */
  open: { frame?: string; index: number }[];
}

export interface MaskingCalls {
  /** Covers all that is masked, for a capture. */
  mask: { args: { capture: string; printing: boolean; withholdValues: boolean; frames: FrameAccess }; result: Nothing };
  /** Scrolls the document towards a point of it, for a capture in parts. `unmask` scrolls back. `outer` includes scroll bars. */
  pan: { args: Partial<Point>; result: Box & { outer: { width: number; height: number } } };
  /** Says whether the masks covered everything for the whole time. */
  unmask: { args: { capture: string }; result: { covered: boolean } };
  /** Keeps all that is masked covered, for a recording. Until `frames` are given, all of other origins are covered. */
  maskRecording: { args: { on: boolean; frames?: FrameAccess }; result: Nothing };
  /** Like `get`, with credentials. */
  getRevealed: { args: GetArgs; result: Property };
  /** How many of abg's marks a field's text has of its own, if nothing in it is masked, and whether it is a card number. */
  marksIn: { args: Target; result: { ownMarks: number; holdsCard: boolean } };
  /** Gives the indexes of the values that a secret field holds. */
  recognise: { args: { values: string[] }; result: { secret: number[] } };
}
