import type { Writes } from "./write";

export const recordingWrites: Writes<"record start"> = {
  "record start": ({ mic, out = "" }) => ({
    allowable: false,
    intent: { recording: { mic, out } },
    act: { primitive: "film", take: { mic, out } },
  }),
};
