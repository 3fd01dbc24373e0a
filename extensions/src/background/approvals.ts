import { Refusal } from "../shared/refusal";
import type { ApprovalAction, ApprovalView } from "../shared/ui-protocol";
import { unless } from "./emitter";

const answerTimeMs = 60_000;
const mostPending = 20;
const size = { width: 460, height: 560 };

export type Answer = "allow" | "allowForAWhile";

interface Pending {
  view: ApprovalView;
  tabId: number;
  windowId?: number;
  answer: PromiseWithResolvers<Answer>;
}

/** Asks the user, in a window of the extension's own for each question. */
export class Approvals {
  readonly #pending = new Map<string, Pending>();

  refuseIfFull(): void {
    if (this.#pending.size < mostPending) return;
    throw new Refusal("too_large", `This browser already has ${mostPending} approvals pending, which is the limit.`, {
      hint: "Wait until the user has answered some.",
    });
  }

  /** Resolves only if the user allows. Aborting the signal withdraws the question. */
  ask(question: Omit<ApprovalView, "expiresAt">, tabId: number, signal: AbortSignal): Promise<Answer> {
    this.refuseIfFull();
    const id = crypto.randomUUID();
    const pending: Pending = {
      view: { ...question, expiresAt: Date.now() + answerTimeMs },
      tabId,
      answer: Promise.withResolvers(),
    };
    this.#pending.set(id, pending);
    const { promise, reject } = pending.answer;
    const late = setTimeout(
      () => reject(new Refusal("approval_timeout", "The user did not answer within 60 seconds.")),
      answerTimeMs,
    );
    const opened = this.#open(id, pending).catch(reject);
    return unless(signal, promise).finally(() => {
      clearTimeout(late);
      this.#pending.delete(id);
      void opened.then(() => chrome.windows.remove(pending.windowId ?? Number.NaN)).catch(() => {}); // It may be closed already.
    });
  }

  /** Serves a window's page. The caller has checked that it is ours. */
  serve(port: chrome.runtime.Port, id: string): void {
    const pending = this.#pending.get(id);
    if (!pending) {
      port.disconnect();
      return;
    }
    port.onMessage.addListener(({ type }: ApprovalAction) => {
      if (type === "showTab") void chrome.tabs.update(pending.tabId, { active: true });
      else if (type === "allow" || (type === "allowForAWhile" && pending.view.offersAllowance))
        pending.answer.resolve(type);
      else pending.answer.reject(denied());
    });
    port.onDisconnect.addListener(() => pending.answer.reject(denied()));
    port.postMessage(pending.view);
  }

  windowClosed(windowId: number): void {
    for (const pending of this.#pending.values()) if (pending.windowId === windowId) pending.answer.reject(denied());
  }

  async #open(id: string, pending: Pending): Promise<void> {
    const options = { url: `approval.html#${id}`, type: "popup", focused: true, ...size } as const;
    // At the right edge, where it hides the least of the outlined element, and not exactly on an earlier one.
    const step = 24 * ((this.#pending.size - 1) % 6);
    const {
      left = 0,
      top = 0,
      width = 0,
    } = await (pending.tabId < 0
      ? chrome.windows.getLastFocused()
      : chrome.windows.get((await chrome.tabs.get(pending.tabId)).windowId));
    const place = { left: left + Math.max(0, width - size.width - 16 - step), top: top + 80 + step };
    // The browser refuses a place that is mostly off the screen.
    const created = await chrome.windows.create({ ...options, ...place }).catch(() => chrome.windows.create(options));
    pending.windowId = created?.id;
  }
}

function denied(): Refusal {
  return new Refusal("approval_denied", "The user denied this.");
}
