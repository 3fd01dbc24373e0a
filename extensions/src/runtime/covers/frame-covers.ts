import type { FrameAccess } from "../../shared/masking-protocol";
import { isRefusal } from "../../shared/refusal";
import type { Page } from "../page";
import { coverFrame, namedAsOpen, showsForeignDocument } from "./frames";

/** Keeps each frame of another origin covered during a recording, unless it is known to be open. */
export class FrameCovers {
  readonly #page: Page;
  readonly #covers = new Map<Element, Animation>();
  #access: FrameAccess = { closed: [], open: [] };
  #isOpen = (_: Element): boolean => false;

  constructor(page: Page) {
    this.#page = page;
  }

  /** Takes the covers away. The next `cover` draws them anew, at the frames' present size. */
  allow(access: FrameAccess): void {
    this.#access = access;
    this.#isOpen = namedAsOpen(this.#page, access);
    this.cover([]);
  }

  /** False if the page's styles keep one from being covered. */
  cover(frames: Element[]): boolean {
    const closed = new Set(frames.filter((frame) => showsForeignDocument(frame) && !this.#isOpen(frame)));
    for (const [frame, animation] of this.#covers) {
      if (closed.has(frame) && getComputedStyle(frame).contentVisibility === "hidden") continue;
      animation.cancel();
      this.#covers.delete(frame);
    }
    try {
      for (const frame of closed)
        if (!this.#covers.has(frame)) this.#covers.set(frame, coverFrame(frame, this.#access));
      return true;
    } catch (cause) {
      if (isRefusal(cause, "frame_not_accessible")) return false;
      throw cause;
    }
  }
}
