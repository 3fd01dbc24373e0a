// What the worker and the offscreen page exchange over a port. The recording stops when the port closes.
import type { Failure, VideoChunk } from "../../src/generated/protocol";

export const recorderPort = "recorder";

export interface Source {
  streamId: string;
  width: number;
  height: number;
  mic: boolean;
}

/** Each is answered in turn. */
export type ToRecorder = { type: "start"; source: Source } | { type: "next"; last: boolean };

export type FromRecorder = { videoChunk: VideoChunk } | { error: Failure };
