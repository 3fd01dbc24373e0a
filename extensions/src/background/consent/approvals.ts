import { abortable, Emitter } from "../../shared/emitter";
import { Expiry } from "../../shared/expiry";
import { Refusal } from "../../shared/refusal";
import type { ApprovalAction, ApprovalView } from "../../shared/ui-protocol";

const answerTimeMs = 60_000;
const mostPending = 20;

/** Puts a page of the extension before the user, and gives the function that takes it away again. */
export type Screen = (page: {
  url: string;
  /** The tab that it is about, or -1. */
  tabId: number;
  /** How many such pages are on show already. */
  earlier: number;
  closedByUser(): void;
}) => Promise<() => Promise<void>>;

export type Answer = "allow" | "allowForAWhile";

interface Pending {
  view: ApprovalView;
  tabId: number;
  deadline: Expiry;
  answer: PromiseWithResolvers<Answer>;
  answered?: true;
}

/** Asks the user, on a page of the extension's own for each question. */
export class Approvals {
  readonly changed = new Emitter();
  readonly #pending = new Map<string, Pending>();

  constructor(private readonly screen: Screen) {}

  /** The questions that wait for an answer, by id. */
  get open(): [id: string, view: ApprovalView][] {
    return [...this.#pending].map(([id, { view }]) => [id, view]);
  }

  refuseIfFull(): void {
    if (this.#pending.size < mostPending) return;
    throw new Refusal("too_large", `This browser already has ${mostPending} approvals pending, which is the limit.`, {
      hint: "Wait until the user has answered some.",
    });
  }

  /** Resolves only if the user allows. Aborting the signal withdraws the question. */
  ask(question: Omit<ApprovalView, "expiresAt">, tabId: number, signal: AbortSignal): Promise<Answer> {
    this.refuseIfFull();
    const [id, earlier] = [crypto.randomUUID(), this.#pending.size];
    const answer = Promise.withResolvers<Answer>();
    const view = { ...question, expiresAt: Date.now() + answerTimeMs };
    this.#pending.set(id, { view, tabId, deadline: new Expiry(answerTimeMs), answer });
    this.changed.emit();
    const late = setTimeout(() => answer.reject(unanswered()), answerTimeMs);
    const closedByUser = (): void => void this.settle(id, "deny");
    const shown = this.screen({ url: `approval.html#${id}`, tabId, earlier, closedByUser });
    shown.catch(answer.reject);
    return abortable(signal, answer.promise).finally(() => {
      clearTimeout(late);
      this.#pending.delete(id);
      this.changed.emit();
      void shown.then((close) => close()).catch(() => {}); // It may be closed already.
    });
  }

  /** Takes the user's answer, and says whether it was the first. */
  settle(id: string, answer: Answer | "deny"): boolean {
    const pending = this.#pending.get(id);
    if (!pending || pending.answered) return false;
    pending.answered = true;
    if (pending.deadline.passed) {
      pending.answer.reject(unanswered());
      return false;
    }
    if (answer === "allow" || (answer === "allowForAWhile" && pending.view.offersAllowance))
      pending.answer.resolve(answer);
    else pending.answer.reject(new Refusal("approval_denied", "The user denied this."));
    return true;
  }

  /** Serves a question's page. The caller has checked that it is ours. */
  serve(port: chrome.runtime.Port, id: string): void {
    const pending = this.#pending.get(id);
    if (!pending) {
      port.disconnect();
      return;
    }
    port.onMessage.addListener(({ type }: ApprovalAction) => {
      if (type === "showTab") void chrome.tabs.update(pending.tabId, { active: true });
      else this.settle(id, type);
    });
    port.onDisconnect.addListener(() => this.settle(id, "deny"));
    port.postMessage(pending.view);
  }
}

function unanswered(): Refusal {
  return new Refusal("approval_timeout", "The user did not answer within 60 seconds.");
}
