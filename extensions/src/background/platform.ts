import type { Clip } from "../generated/protocol";
import type { Job } from "./job";
import type { Share } from "./shares";

export type Handler<Args = never, Result = unknown> = (job: Job, args: Args) => Promise<Result>;

/** What differs between browsers. Shared code asks this, and never for a browser's name. */
export interface Platform {
  /** Makes the tab ready for input, and says whether that input will be trusted. */
  prepareInput(share: Share): Promise<boolean>;
  /** The entry that many steps away in the tab's history. It is refused if that is known to be no web page. */
  history(share: Share, steps: number): Promise<{ url?: string; go(): Promise<unknown> }>;
  clipboard: {
    write(clip: Clip): Promise<void>;
    /** What was last written, if the clipboard still holds that. */
    own(): Promise<Clip | undefined>;
  };
  /** The link's methods that only this browser has. */
  methods: Record<string, Handler>;
}
