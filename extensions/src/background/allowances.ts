import { Deadline } from "../shared/deadline";
import type { AllowanceView } from "../shared/ui-protocol";
import { Emitter } from "./emitter";
import { type Caller, isSameCaller, viewOfCaller } from "./job";
import type { Share, Shares } from "./shares";

const allowanceMs = 10 * 60_000;

interface Allowance {
  share: Share;
  origin: string;
  caller: Caller;
  deadline: Deadline;
}

/** "Allow for 10 minutes", each for one caller on one tab and origin. They end with the worker, as their deadlines must. */
export class Allowances {
  readonly changed = new Emitter();
  #running: Allowance[] = [];

  constructor(shares: Shares) {
    shares.changed.on(() => this.#drop(({ share, origin }) => share.origin !== origin || shares.ending(share).aborted));
  }

  grant(share: Share, { agent, remote }: Caller): void {
    const caller = { agent, remote };
    this.#drop((earlier) => earlier.share === share && isSameCaller(earlier.caller, caller));
    this.#running.push({ share, origin: share.origin, caller, deadline: new Deadline(allowanceMs) });
    this.changed.emit();
  }

  has(share: Share, caller: Caller): boolean {
    return this.#of(share).some((allowance) => isSameCaller(allowance.caller, caller));
  }

  end(share: Share): void {
    this.#drop((allowance) => allowance.share === share);
  }

  views(share: Share): AllowanceView[] {
    return this.#of(share).map(({ caller, deadline }) => ({ ...viewOfCaller(caller), leftMs: deadline.leftMs }));
  }

  #of(share: Share): Allowance[] {
    return this.#running.filter((allowance) => allowance.share === share && !allowance.deadline.passed);
  }

  #drop(isOver: (allowance: Allowance) => boolean): void {
    this.#running = this.#running.filter((allowance) => !isOver(allowance) && !allowance.deadline.passed);
  }
}
