// Every tab's commands queue behind the debugger's events, so a page that logs without end has to be stopped at the
// source. Nothing recent is lost by that: the page keeps its newest thousand messages, and replays them afterwards.

const drainPerMs = 0.5;
/** Above a replay's worth, or a replay would count as a flood. */
const muteAt = 1200;
/** A page that is still in the same task cannot hear that it has been muted. */
const hangUpAt = muteAt + 100;
const mutedMs = 1000;

export interface Valves {
  mute(): void;
  unmute(): Promise<unknown>;
  /** Returns whether it could. */
  hangUp(): boolean;
}

/** Measures one process's console as a leaking bucket. */
export class Flood {
  /** Settles once what was held back has been heard. */
  passed: Promise<unknown> = Promise.resolve();
  #level = 0;
  #at = performance.now();
  #muted = false;

  constructor(private readonly valves: Valves) {}

  heard(): void {
    const now = performance.now();
    this.#level = Math.max(0, this.#level - (now - this.#at) * drainPerMs) + 1;
    this.#at = now;
    if (this.#level > hangUpAt && this.valves.hangUp()) this.#level = 0;
    if (this.#level < muteAt || this.#muted) return;
    this.#muted = true;
    this.valves.mute();
    this.passed = new Promise((resume) => setTimeout(resume, mutedMs)).then(() => {
      [this.#muted, this.#level] = [false, 0];
      return this.valves.unmute().catch(() => {});
    });
  }
}
