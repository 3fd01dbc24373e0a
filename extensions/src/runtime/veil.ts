import { mask } from "./paint";
import type { Secrets } from "./secrets";

/** While the tab is recorded, masks each secret field that would show its value. */
export class Veil {
  readonly #secrets: Secrets;
  readonly #masks = new Map<Element, Animation>();
  #frame: number | undefined;

  constructor(secrets: Secrets, closed: AbortSignal) {
    this.#secrets = secrets;
    closed.addEventListener("abort", () => this.set(false));
  }

  set(on: boolean): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    if (!on) return void this.#cover([]);
    this.#secrets.scan();
    this.#beforeEachPaint();
  }

  #beforeEachPaint(): void {
    // Password fields too: the page could reveal one later in the same frame.
    this.#cover(this.#secrets.fields);
    this.#frame = requestAnimationFrame(() => this.#beforeEachPaint());
  }

  #cover(fields: Element[]): void {
    for (const [field, animation] of this.#masks) {
      if (fields.includes(field) && animation.playState !== "idle") continue;
      animation.cancel();
      this.#masks.delete(field);
    }
    for (const field of fields) if (!this.#masks.has(field)) this.#masks.set(field, mask(field));
  }
}
