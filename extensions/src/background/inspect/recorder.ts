import type { VideoChunk } from "../../generated/protocol";
import { abortable, Emitter } from "../../shared/emitter";
import { isRefusal, Refusal } from "../../shared/refusal";
import type { Wait } from "../page/document";
import type { Documents } from "../page/documents";
import type { Frames } from "../page/frames";
import { framesInPicture } from "../page/picture-frames";
import { isAllowed } from "../tabs/frame-permissions";
import { frameTree } from "../tabs/frame-tree";
import type { Job } from "../tabs/job";
import type { VideoCapture } from "../tabs/platform";
import type { Share, Shares } from "../tabs/shares";

interface Running {
  share: Share;
  mic: boolean;
  capture?: VideoCapture;
  /** Aborts when the tab is no longer captured. */
  over: AbortController;
  /** The last chunk, if the user has stopped the recording. */
  rest?: Promise<VideoChunk>;
  /** The ids of the frames of other origins that have been left uncovered. */
  openFrames: Set<number>;
  lease?: ReturnType<typeof setTimeout>;
}

/** A Gateway asks for video all the time. One that does not is saving nothing. */
const leaseMs = 30_000;
const maskAgainMs = 100;
const checkingMs = 500;

/** The one recording of this browser. It lasts only while its share does, and the link that it was approved on. */
export class Recorder {
  readonly changed = new Emitter();
  #running: Running | undefined;

  constructor(
    shares: Shares,
    private readonly documents: Documents,
    private readonly frames: Frames,
  ) {
    shares.ended.on(({ id }) => id === this.#running?.share.id && this.end());
  }

  /** What is being recorded of a share. */
  of(share: Share): { mic: boolean } | undefined {
    const running = this.#running;
    return running?.share === share && !running.over.signal.aborted ? { mic: running.mic } : undefined;
  }

  /** The user has allowed it. */
  async start(job: Job, mic: boolean, open: () => VideoCapture): Promise<void> {
    if (this.#running) throw new Refusal("already_recording", "This browser is already recording a tab.");
    const { share } = job;
    const running: Running = { share, mic, openFrames: new Set(), over: new AbortController() };
    this.#running = running;
    this.changed.emit();
    try {
      await this.#mask(running, job, job);
      running.over.signal.throwIfAborted();
      void this.#keepMasked(running);
      running.capture = open();
      await abortable(job.signal, running.capture.started);
      this.#renew(running);
    } catch (cause) {
      this.#close(running);
      throw cause;
    }
  }

  async videoChunk(job: Job, last: boolean): Promise<VideoChunk> {
    const running = this.#running;
    if (running?.share !== job.share || !running.capture)
      throw new Refusal("not_recording", "That tab is not being recorded.");
    this.#renew(running);
    try {
      const videoChunk = await abortable(job.signal, running.rest ?? running.capture.next(last === true));
      // The capture goes on when the tab leaves its origin, and the news of that can come later than its picture.
      if (!running.over.signal.aborted) await this.#checkMask(running, job);
      await this.#checkOpenFrames(running);
      await this.documents.currentId(job.share);
      if (videoChunk.ended) this.#close(running);
      return videoChunk;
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
    this.documents.connected(share)?.tell("maskRecording", { on: false });
    void this.frames
      .foreignRuntimesOf(share)
      .then((foreignRuntimes) =>
        foreignRuntimes.map((foreignRuntime) => foreignRuntime.tell("maskRecording", { on: false })),
      );
    this.changed.emit();
  }

  #mask(running: Running, job: Job, wait: Wait): Promise<unknown> {
    const { share } = running;
    return this.documents.withCurrent(share, wait, async (top, wait) => {
      const runtimes = [top, ...(await this.frames.foreignRuntimesOf(share))];
      const shown = await abortable(wait.signal, framesInPicture(job, runtimes, true));
      for (const id of shown.named) running.openFrames.add(id);
      wait.signal.throwIfAborted();
      return Promise.all(
        runtimes.map((runtime) => runtime.call("maskRecording", { on: true, frames: shown.accessOf(runtime) }, wait)),
      );
    });
  }

  /** A page that cannot answer is drawing nothing new. */
  async #checkMask(running: Running, job: Job): Promise<void> {
    const signal = AbortSignal.any([running.over.signal, AbortSignal.timeout(checkingMs)]);
    await this.#mask(running, job, { deadline: Date.now() + checkingMs, signal }).catch((cause) => {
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

  /** Each new document needs its own mask. */
  async #keepMasked({ share, over: { signal } }: Running): Promise<void> {
    while (!signal.aborted) {
      await this.documents
        .withCurrent(share, { deadline: Date.now() + leaseMs, signal }, async (document, wait) => {
          await document.call("maskRecording", { on: true }, wait);
          await abortable(signal, abortable(document.gone, new Promise(() => {})));
        })
        // A dialog or an error page is in the way.
        .catch(() => new Promise((resume) => setTimeout(resume, maskAgainMs)));
    }
  }
}
