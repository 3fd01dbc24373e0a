import type { Job } from "./job";
import type { Share } from "./shares";

export type Handler<Args = never, Result = unknown> = (job: Job, args: Args) => Promise<Result>;

/** What differs between browsers. Shared code asks this, and never for a browser's name. */
export interface Platform {
  /** Makes the tab ready for input, and says whether that input will be trusted. */
  prepareInput(share: Share): Promise<boolean>;
  /** The link's methods that only this browser has. */
  methods: Record<string, Handler>;
}
