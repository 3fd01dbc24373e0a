import { Emitter } from "../../shared/emitter";
import type { RecentOperation } from "../../shared/ui-protocol";
import type { Job } from "../tabs/job";

const kept = 20;
/** Saving waits for a pause, to stay out of a command's way. */
const saveAfterMs = 1000;

/** The latest operations, for the popup. The audit log is the Gateway's. */
export class Recent {
  readonly changed = new Emitter();
  operations: RecentOperation[];
  #saving: ReturnType<typeof setTimeout> | undefined;

  private constructor(operations: RecentOperation[]) {
    this.operations = operations;
  }

  static async load(): Promise<Recent> {
    const { recent = [] } = await chrome.storage.session.get<{ recent?: RecentOperation[] }>("recent");
    return new Recent(recent);
  }

  add({ op, agent, share }: Job, outcome: string): void {
    this.operations = [{ time: Date.now(), op, agent, origin: share.origin, outcome }, ...this.operations].slice(
      0,
      kept,
    );
    this.changed.emit();
    this.#saving ??= setTimeout(() => {
      this.#saving = undefined;
      void chrome.storage.session.set({ recent: this.operations });
    }, saveAfterMs);
  }
}
