import type { Secrets } from "../secrets";
import { greyOut, showsThrough, unmaskable } from "./grey-box";

/** While the tab is recorded, masks each secret field that would show its value. */
export class Veil {
  readonly #secrets: Secrets;
  readonly #masks = new Map<Element, Animation>();
  #frame: number | undefined;
  #failed = false;

  constructor(secrets: Secrets, closed: AbortSignal) {
    this.#secrets = secrets;
    closed.addEventListener("abort", () => this.set(false));
  }

  /** It throws if a secret has shown since the veil was put on, so that the footage is not kept. */
  set(on: boolean): void {
    if (on && this.#frame === undefined) this.#secrets.scan();
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    if (on) {
      this.#beforeEachPaint();
      if (this.#failed) throw unmaskable();
    } else {
      [this.#frame, this.#failed] = [undefined, false];
      this.#cover([]);
    }
  }

  #beforeEachPaint(): void {
    // Password fields too: the page could reveal one later in the same frame.
    const { fields } = this.#secrets;
    this.#cover(fields);
    this.#failed ||= fields.some(showsThrough);
    this.#frame = requestAnimationFrame(() => this.#beforeEachPaint());
  }

  #cover(fields: Element[]): void {
    for (const [field, animation] of this.#masks) {
      if (fields.includes(field) && animation.playState !== "idle") continue;
      animation.cancel();
      this.#masks.delete(field);
    }
    for (const field of fields) if (!this.#masks.has(field)) this.#masks.set(field, greyOut(field));
  }
}
