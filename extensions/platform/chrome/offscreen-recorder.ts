// Records a tab for as long as the worker keeps its port open.
import type { VideoChunk } from "../../src/generated/protocol";
import { failureOf, messageOf, Refusal } from "../../src/shared/refusal";
import { type FromRecorder, recorderPort, type Source, type ToRecorder } from "./recorder-protocol";

/** The most that a crash, or the end of the share, takes from the end of a recording. */
const sliceMs = 250;
/** A player can seek only to a key frame. */
const keyFrameMs = 2000;
/** A page that stands still would otherwise give no frames, and so no key frames. */
const frameRate = { minFrameRate: 5, maxFrameRate: 30 };

class Tape {
  readonly #slices: Blob[] = [];
  #recorder: MediaRecorder | undefined;
  #ended: string | undefined;
  #stopping = false;
  #news = Promise.withResolvers<void>();

  constructor(private readonly closed: AbortSignal) {}

  async start({ streamId, width, height, mic }: Source): Promise<VideoChunk> {
    const voice = mic ? await this.#open({ audio: true }).catch(explainMicrophone) : undefined;
    const source = { chromeMediaSource: "tab", chromeMediaSourceId: streamId };
    // Video has even sides. Given an odd one, the browser would shrink the picture.
    const [across, down] = [width + (width % 2), height + (height % 2)];
    const size = { minWidth: across, maxWidth: across, minHeight: down, maxHeight: down };
    const tab = await this.#open({
      audio: { mandatory: source },
      video: { mandatory: { ...source, ...size, ...frameRate } },
    } as MediaStreamConstraints).catch((cause) => {
      throw new Refusal("action_failed", `The browser would not capture the tab: ${messageOf(cause)}.`);
    });
    const pictures = tab.getVideoTracks();
    const recorder = new MediaRecorder(new MediaStream([...pictures, ...this.#mix(tab, voice)]), {
      mimeType: "video/webm;codecs=vp8,opus",
      videoKeyFrameIntervalDuration: keyFrameMs,
    } as MediaRecorderOptions);
    recorder.ondataavailable = ({ data }) => {
      if (data.size > 0) this.#slices.push(data);
      this.#news.resolve();
    };
    recorder.onstop = () => {
      this.#ended = this.#stopping ? "stopped" : "capture_ended";
      this.#news.resolve();
    };
    for (const track of pictures) track.onended = () => recorder.stop();
    // Or the user would talk on to a recording that no longer hears them.
    for (const track of voice?.getTracks() ?? []) track.onended = () => recorder.stop();
    this.closed.addEventListener("abort", () => recorder.stop());
    recorder.start(sliceMs);
    this.#recorder = recorder;
    return { data: "" };
  }

  async next(last: boolean): Promise<VideoChunk> {
    if (last) {
      this.#stopping = true;
      this.#recorder?.stop();
    }
    while (!this.#ended && (last || this.#slices.length === 0)) {
      this.#news = Promise.withResolvers();
      await this.#news.promise;
    }
    const ended = this.#ended;
    return { data: (await new Blob(this.#slices.splice(0)).bytes()).toBase64(), ended };
  }

  async #open(constraints: MediaStreamConstraints): Promise<MediaStream> {
    const stream = await navigator.mediaDevices.getUserMedia(constraints);
    const release = (): void => {
      for (const track of stream.getTracks()) track.stop();
    };
    this.closed.addEventListener("abort", release);
    if (this.closed.aborted) release();
    this.closed.throwIfAborted();
    return stream;
  }

  #mix(tab: MediaStream, voice: MediaStream | undefined): MediaStreamTrack[] {
    const audio = new AudioContext();
    this.closed.addEventListener("abort", () => void audio.close());
    const mixed = audio.createMediaStreamDestination();
    const sound = audio.createMediaStreamSource(tab);
    sound.connect(mixed);
    // Capturing a tab takes its sound from the speakers.
    sound.connect(audio.destination);
    if (voice) audio.createMediaStreamSource(voice).connect(mixed);
    return mixed.stream.getAudioTracks();
  }
}

function explainMicrophone(cause: unknown): never {
  if (cause instanceof DOMException && cause.name === "NotAllowedError") {
    throw new Refusal("permission_required", "The browser does not let the extension use the microphone.", {
      hint:
        'Leave out --mic, or ask the user to answer the browser with "Allow while visiting the site": "Allow this time" ' +
        "ends with the approval window. A block is lifted in the extension's site settings.",
    });
  }
  throw new Refusal("action_failed", `The microphone cannot be used: ${messageOf(cause)}.`, {
    hint: "Leave out --mic, or ask the user to connect a microphone.",
  });
}

chrome.runtime.onConnect.addListener((port) => {
  // A content script can connect too.
  if (port.name !== recorderPort || port.sender?.tab) return;
  const closed = new AbortController();
  const tape = new Tape(closed.signal);
  let turn: Promise<unknown> = Promise.resolve();
  const answer = (message: FromRecorder): void => void (closed.signal.aborted || port.postMessage(message));
  port.onDisconnect.addListener(() => closed.abort());
  port.onMessage.addListener((request: ToRecorder) => {
    turn = turn
      .then(() => (request.type === "start" ? tape.start(request.source) : tape.next(request.last)))
      .then(
        (videoChunk) => answer({ videoChunk }),
        (cause) => answer({ error: failureOf(cause) }),
      );
  });
});
