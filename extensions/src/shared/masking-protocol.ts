// The page runtime's calls that keep secrets out of pictures and results.
import type { Box, Point } from "../generated/protocol";

type Nothing = Record<string, never>;

export interface MaskingCalls {
  /** Covers the secret fields, for a capture. */
  mask: { args: { capture: string; printing: boolean }; result: Nothing };
  /** Scrolls the document towards a point of it, for a capture in parts. `unmask` scrolls back. `outer` includes scroll bars. */
  pan: { args: Partial<Point>; result: Box & { outer: { width: number; height: number } } };
  /** Says whether the masks covered every secret field for the whole time. */
  unmask: { args: { capture: string }; result: { covered: boolean } };
  /** Keeps the secret fields covered, for a recording. */
  veil: { args: { on: boolean }; result: Nothing };
  /** Gives the indexes of the values that a secret field holds. */
  recognise: { args: { values: string[] }; result: { secret: number[] } };
}
