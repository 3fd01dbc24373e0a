/**
 * The end of a consent, on the wall clock or the monotonic one, whichever is first. The wall clock can be set back,
 * and the monotonic one, like a timer, may stand still while the machine sleeps. It cannot be stored: a worker that
 * starts again has a new monotonic clock.
 */
export class Expiry {
  readonly #wall: number;
  readonly #monotonic: number;
  #passed = false;

  constructor(afterMs: number) {
    this.#wall = Date.now() + afterMs;
    this.#monotonic = performance.now() + afterMs;
  }

  get leftMs(): number {
    const left = Math.min(this.#wall - Date.now(), this.#monotonic - performance.now());
    this.#passed ||= left <= 0;
    return this.#passed ? 0 : left;
  }

  get passed(): boolean {
    return this.leftMs === 0;
  }
}
