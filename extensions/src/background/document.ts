import { Refusal } from "../shared/refusal";
import {
  type FromRuntime,
  type Landed,
  type RuntimeCalls,
  runtimePort,
  type ToRuntime,
} from "../shared/runtime-protocol";
import { Emitter, unless } from "./emitter";
import type { Share, Shares } from "./shares";

/** The document went away, or into the back-forward cache, before it answered. */
export class DocumentGone extends Error {}

type Answer = Extract<FromRuntime, { type: "answer" }>;

export interface Wait {
  deadline: number;
  signal: AbortSignal;
}

/** The runtime in one document. The port is bound to that document, whose origin cannot change. */
export class PageDocument {
  readonly id: string;
  readonly landed = new Emitter<Landed>();
  readonly #origin: string;
  readonly #port: chrome.runtime.Port;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  readonly #gone = new AbortController();
  #lastId = 0;

  constructor(shares: Shares, share: Share, documentId: string) {
    this.id = documentId;
    this.#origin = share.origin;
    this.#port = chrome.tabs.connect(share.tabId, { name: runtimePort, documentId });
    this.#port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.#gone.abort(new DocumentGone());
    });
    this.#port.onMessage.addListener((message: FromRuntime) => {
      if (message.type === "landed") {
        this.landed.emit(message);
      } else if (message.type === "secrets") {
        if (message.secrets.join() !== share.secrets.join()) shares.update(share, { secrets: message.secrets });
      } else {
        if (message.lastRef > share.lastRef) shares.remember(share, { lastRef: message.lastRef });
        this.#waiting.get(message.id)?.(message);
      }
    });
    this.#send({ type: "hello", secrets: share.secrets, lastRef: share.lastRef });
  }

  /** Aborts, with DocumentGone, when the document does. */
  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  get isGone(): boolean {
    return this.#gone.signal.aborted;
  }

  async call<Name extends keyof RuntimeCalls>(
    name: Name,
    args: RuntimeCalls[Name]["args"],
    { deadline, signal }: Wait,
  ): Promise<RuntimeCalls[Name]["result"]> {
    signal.throwIfAborted();
    const id = ++this.#lastId;
    const answered = new Promise<Answer>((resolve) => this.#waiting.set(id, resolve));
    this.#send({ type: "call", id, name, args, origin: this.#origin, timeoutMs: deadline - Date.now() });
    try {
      const { result, error } = await unless(signal, unless(this.#gone.signal, answered));
      if (error) throw new Refusal(error.error, error.message, error);
      return result as RuntimeCalls[Name]["result"];
    } finally {
      this.#waiting.delete(id);
      if (signal.aborted) this.#send({ type: "cancel", id });
    }
  }

  /** A call whose answer does not matter. */
  tell<Name extends "release" | "unmask">(name: Name, args: RuntimeCalls[Name]["args"]): void {
    this.#send({ type: "call", id: 0, name, args, origin: this.#origin, timeoutMs: 0 });
  }

  /** With `forGood` the runtime stops watching the page. */
  close(forGood: boolean): void {
    if (forGood) this.#send({ type: "goodbye" });
    this.#port.disconnect();
    this.#gone.abort(new DocumentGone());
  }

  #send(message: ToRuntime): void {
    try {
      this.#port.postMessage(message);
    } catch {
      this.#gone.abort(new DocumentGone());
    }
  }
}
