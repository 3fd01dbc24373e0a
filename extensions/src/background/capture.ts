import type { Refusal } from "../shared/refusal";
import type { Core } from "./core";
import { DocumentGone, type PageDocument } from "./document";
import { unless } from "./emitter";
import type { Job } from "./job";
import { framesInPicture } from "./picture-frames";
import type { Share } from "./shares";

/** Each tab's last capture. Two at once would disturb each other. */
const queues = new WeakMap<Share, Promise<unknown>>();

/** Takes a picture with all that is masked covered, and gives it only if the shared document was there from start to end. */
export function captureMasked<Picture>(
  job: Job,
  { documents, frames, reveals }: Core,
  printing: boolean,
  take: (document: PageDocument) => Promise<Picture>,
): Promise<Picture> {
  const { share } = job;
  const attempt = (): Promise<Picture> =>
    documents.withCurrent(share, job, async (document, wait) => {
      const runtimes = [document, ...(await unless(wait.signal, frames.guestsOf(share)))];
      const shown = await unless(wait.signal, framesInPicture(job, runtimes));
      const withholdValues = reveals.guards(job);
      const capture = crypto.randomUUID();
      try {
        await Promise.all(
          runtimes.map((runtime) =>
            runtime.call("mask", { capture, printing, withholdValues, frames: shown.accessOf(runtime) }, wait),
          ),
        );
        const picture = await unless(wait.signal, take(document));
        const masks = await Promise.all(runtimes.map((runtime) => runtime.call("unmask", { capture }, wait)));
        const covered = masks.every((mask) => mask.covered) && (await shown.stillHolds());
        // Otherwise the picture may show what it must not, and is taken again.
        if (!covered || (await documents.currentId(share)) !== document.id) throw new DocumentGone();
        return picture;
      } catch (cause) {
        for (const runtime of runtimes) runtime.tell("unmask", { capture });
        throw cause;
      }
    });
  const turn = (queues.get(share) ?? Promise.resolve()).then(attempt);
  queues.set(
    share,
    Promise.allSettled([turn]).then(() => {}),
  );
  return unless(job.signal, turn);
}

/** The browser takes whichever tab is in front, so a picture counts only if no other came there meanwhile. */
export async function captureInFront(
  tabId: number,
  details: chrome.extensionTypes.ImageDetails,
  ifBehind: Refusal,
): Promise<string> {
  let switched = false;
  const note = (): void => {
    switched = true;
  };
  chrome.tabs.onActivated.addListener(note);
  try {
    const { active, windowId } = await chrome.tabs.get(tabId);
    if (!active) throw ifBehind;
    const picture = await chrome.tabs.captureVisibleTab(windowId, details);
    const after = await chrome.tabs.get(tabId);
    if (switched || !after.active || after.windowId !== windowId) throw new DocumentGone();
    return picture;
  } finally {
    chrome.tabs.onActivated.removeListener(note);
  }
}
