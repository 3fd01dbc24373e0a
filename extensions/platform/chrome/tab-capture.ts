import type { VideoCapture } from "../../src/background/tabs/platform";
import type { Share } from "../../src/background/tabs/shares";
import type { VideoChunk } from "../../src/generated/protocol";
import { messageOf, Refusal } from "../../src/shared/refusal";
import { type FromRecorder, recorderPort, type ToRecorder } from "./recorder-protocol";

/** Has the offscreen page record a tab. */
export class TabCapture implements VideoCapture {
  readonly started: Promise<void>;
  readonly #waiting: PromiseWithResolvers<VideoChunk>[] = [];
  #port: chrome.runtime.Port | undefined;
  #closed = false;

  constructor(share: Share, mic: boolean, openPage: () => Promise<unknown>) {
    this.started = this.#start(share, mic, openPage);
  }

  next(last: boolean): Promise<VideoChunk> {
    return this.#ask({ type: "next", last });
  }

  close(): void {
    this.#closed = true;
    this.#port?.disconnect();
    for (const { reject } of this.#waiting.splice(0)) reject(captureLost());
  }

  async #start({ tabId }: Share, mic: boolean, openPage: () => Promise<unknown>): Promise<void> {
    const [{ width = 0, height = 0 }] = await Promise.all([chrome.tabs.get(tabId), openPage()]);
    const streamId = await chrome.tabCapture.getMediaStreamId({ targetTabId: tabId }).catch(explain);
    if (this.#closed) throw captureLost();
    this.#port = chrome.runtime.connect({ name: recorderPort });
    this.#port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.close();
    });
    this.#port.onMessage.addListener((answer: FromRecorder) => {
      const asked = this.#waiting.shift();
      if ("videoChunk" in answer) asked?.resolve(answer.videoChunk);
      else asked?.reject(new Refusal(answer.error.error, answer.error.message, answer.error));
    });
    await this.#ask({ type: "start", source: { streamId, width, height, mic } });
  }

  async #ask(request: ToRecorder): Promise<VideoChunk> {
    if (this.#closed || !this.#port) throw captureLost();
    const answer = Promise.withResolvers<VideoChunk>();
    this.#waiting.push(answer);
    this.#port.postMessage(request);
    return answer.promise;
  }
}

function captureLost(): Refusal {
  return new Refusal("action_failed", "The browser stopped capturing the tab.", { reason: "capture_ended" });
}

function explain(cause: unknown): never {
  if (/not been invoked/.test(messageOf(cause))) {
    throw new Refusal("permission_required", "The browser records only a tab on which the extension was opened.", {
      hint: "Ask the user to open the extension's popup on that tab once, then try again.",
    });
  }
  throw new Refusal("action_failed", `The browser would not capture the tab: ${messageOf(cause)}`, {
    hint: "Ask the user whether something else is capturing or casting it.",
  });
}
