import type { Clip } from "../../shared/input";
import { Refusal } from "../../shared/refusal";
import type { Platform } from "./platform";

/** Tells by a digest whether the clipboard has changed since it was written. */
export function clipboardThrough(writeAndDigest: (clip?: Clip) => Promise<string>): Platform["clipboard"] {
  let last: { clip: Clip; digest: string } | undefined;
  return {
    async write(clip) {
      const digest = await writeAndDigest(clip);
      if (!digest) throw new Refusal("action_failed", "The browser did not put that on the clipboard.");
      last = { clip, digest };
    },
    own: async () => (last && (await writeAndDigest()) === last.digest ? last.clip : undefined),
  };
}
