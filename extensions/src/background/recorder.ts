import type { Footage } from "../generated/protocol";
import { isRefusal, Refusal } from "../shared/refusal";
import type { Wait } from "./document";
import type { Documents } from "./documents";
import { Emitter, unless } from "./emitter";
import { isAllowed } from "./frame-permissions";
import { frameTree } from "./frame-tree";
import type { Frames } from "./frames";
import type { Job } from "./job";
import { framesInPicture } from "./picture-frames";
import type { Share, Shares } from "./shares";

/** A tab's picture and sound, as a live WebM stream. */
export interface Capture {
  /** Resolves once the browser is recording. */
  started: Promise<void>;
  /** What has come since the last call, once there is some. With `last` it stops first. */
  next(last: boolean): Promise<Footage>;
  /** Stops at once, and drops what has not been taken. */
  close(): void;
}

interface Running {
  share: Share;
  mic: boolean;
  capture?: Capture;
  /** Aborts when the tab is no longer captured. */
  over: AbortController;
  /** The last footage, if the user has stopped the recording. */
  rest?: Promise<Footage>;
  /** The ids of the frames of other origins that have been left uncovered. */
  openFrames: Set<number>;
  lease?: ReturnType<typeof setTimeout>;
}

/** A Gateway asks for footage all the time. One that does not is saving nothing. */
const leaseMs = 30_000;
const veilAgainMs = 100;
const checkingMs = 500;

/** The one recording of this browser. It lasts only while its share does, and the link that it was approved on. */
export class Recorder {
  readonly changed = new Emitter();
  readonly #documents: Documents;
  readonly #frames: Frames;
  #running: Running | undefined;

  constructor(shares: Shares, documents: Documents, frames: Frames) {
    this.#frames = frames;
    this.#documents = documents;
    shares.ended.on(({ id }) => id === this.#running?.share.id && this.end());
  }

  /** What is being recorded of a share. */
  of(share: Share): { mic: boolean } | undefined {
    const running = this.#running;
    return running?.share === share && !running.over.signal.aborted ? { mic: running.mic } : undefined;
  }

  /** The caller has spent a ticket on it. */
  async start(job: Job, mic: boolean, open: () => Capture): Promise<void> {
    if (this.#running) throw new Refusal("already_recording", "This browser is already recording a tab.");
    const { share } = job;
    const running: Running = { share, mic, openFrames: new Set(), over: new AbortController() };
    this.#running = running;
    this.changed.emit();
    try {
      await this.#veil(running, job, job);
      running.over.signal.throwIfAborted();
      void this.#keepVeiled(running);
      running.capture = open();
      await unless(job.signal, running.capture.started);
      this.#renew(running);
    } catch (cause) {
      this.#close(running);
      throw cause;
    }
  }

  async footage(job: Job, last: boolean): Promise<Footage> {
    const running = this.#running;
    if (running?.share !== job.share || !running.capture)
      throw new Refusal("not_recording", "That tab is not being recorded.");
    this.#renew(running);
    try {
      const footage = await unless(job.signal, running.rest ?? running.capture.next(last === true));
      // The capture goes on when the tab leaves its origin, and the news of that can come later than its picture.
      if (!running.over.signal.aborted) await this.#checkVeil(running, job);
      await this.#checkOpenFrames(running);
      await this.#documents.currentId(job.share);
      if (footage.ended) this.#close(running);
      return footage;
    } catch (cause) {
      this.#close(running);
      throw job.signal.aborted ? job.signal.reason : cause;
    }
  }

  /** What was recorded until now is still handed over. */
  stopForUser(): void {
    const running = this.#running;
    if (!running?.capture) return void this.end();
    if (running.rest) return;
    running.rest = running.capture.next(true).then(({ data }) => ({ data, ended: "stopped_by_user" }));
    running.rest.then(
      () => this.#uncover(running),
      () => this.#close(running),
    );
  }

  end(): void {
    if (this.#running) this.#close(this.#running);
  }

  #renew(running: Running): void {
    clearTimeout(running.lease);
    running.lease = setTimeout(() => this.#close(running), leaseMs);
  }

  #close(running: Running): void {
    clearTimeout(running.lease);
    running.capture?.close();
    if (this.#running === running) this.#running = undefined;
    this.#uncover(running);
  }

  #uncover({ over, share }: Running): void {
    if (over.signal.aborted) return;
    over.abort(new Refusal("cancelled", "The recording was stopped."));
    this.#documents.connected(share)?.tell("veil", { on: false });
    void this.#frames.guestsOf(share).then((guests) => guests.map((guest) => guest.tell("veil", { on: false })));
    this.changed.emit();
  }

  #veil(running: Running, job: Job, wait: Wait): Promise<unknown> {
    const { share } = running;
    return this.#documents.withCurrent(share, wait, async (top, wait) => {
      const runtimes = [top, ...(await this.#frames.guestsOf(share))];
      const shown = await unless(wait.signal, framesInPicture(job, runtimes, true));
      for (const id of shown.named) running.openFrames.add(id);
      wait.signal.throwIfAborted();
      return Promise.all(
        runtimes.map((runtime) => runtime.call("veil", { on: true, frames: shown.accessOf(runtime) }, wait)),
      );
    });
  }

  /** A page that cannot answer is drawing nothing new. */
  async #checkVeil(running: Running, job: Job): Promise<void> {
    const signal = AbortSignal.any([running.over.signal, AbortSignal.timeout(checkingMs)]);
    await this.#veil(running, job, { deadline: Date.now() + checkingMs, signal }).catch((cause) => {
      if (isRefusal(cause, "secret_field")) throw cause;
    });
  }

  /** The page around such a frame cannot see it go to another origin. */
  async #checkOpenFrames({ share, openFrames }: Running): Promise<void> {
    if (openFrames.size === 0) return;
    const shown = (await frameTree(share)).filter(({ frameId }) => openFrames.has(frameId));
    if (shown.some((node) => node.origin !== "null" && !isAllowed(share, node)))
      throw new Refusal("frame_not_accessible", "A frame that was being recorded has gone to a closed origin.");
  }

  /** Each new document needs its own veil. */
  async #keepVeiled({ share, over: { signal } }: Running): Promise<void> {
    while (!signal.aborted) {
      await this.#documents
        .withCurrent(share, { deadline: Date.now() + leaseMs, signal }, async (document, wait) => {
          await document.call("veil", { on: true }, wait);
          await unless(signal, unless(document.gone, new Promise(() => {})));
        })
        // A dialog or an error page is in the way.
        .catch(() => new Promise((resume) => setTimeout(resume, veilAgainMs)));
    }
  }
}
