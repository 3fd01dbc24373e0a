import type { Core } from "../../src/background/core";
import { DocumentGone } from "../../src/background/document";
import { unless } from "../../src/background/emitter";
import type { Job } from "../../src/background/job";
import type { Share } from "../../src/background/shares";
import type { CdpCommand } from "../../src/generated/protocol";
import { type Debugger, notRelayed, unavailable } from "./debugger";

/** Each tab's last capture. Two at once would disturb each other's clip and screencast. */
const queues = new WeakMap<Share, Promise<unknown>>();

/** Relays a screenshot, with secret fields masked, and only if the shared document was there from start to end. */
export async function capture(
  job: Job,
  { method, params }: CdpCommand,
  { documents }: Core,
  cdp: Debugger,
): Promise<unknown> {
  const { format, clip, captureBeyondViewport, optimizeForSpeed, ...others } = params as Record<string, unknown>;
  if (method !== "Page.captureScreenshot" || Object.keys(others).length > 0) throw notRelayed();
  const { share } = job;
  const take = (): Promise<unknown> =>
    documents.withCurrent(share, job, async (document, wait) => {
      await unless(wait.signal, cdp.require(share));
      const capture = crypto.randomUUID();
      try {
        await document.call("mask", { capture }, wait);
        // A tab in the background draws nothing, and the capture hangs, unless something is watching it.
        cdp.tell(share, "Page.startScreencast", { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 });
        const taken = cdp.send(share, method, { format, clip, captureBeyondViewport, optimizeForSpeed });
        const picture = await unless(
          wait.signal,
          taken.catch((cause) => Promise.reject(document.isGone ? new DocumentGone() : unavailable(cause))),
        );
        await document.call("ping", {}, wait);
        if ((await documents.currentId(share)) !== document.id) throw new DocumentGone();
        return picture;
      } finally {
        cdp.tell(share, "Page.stopScreencast");
        document.tell("unmask", { capture });
      }
    });
  const turn = (queues.get(share) ?? Promise.resolve()).then(take);
  queues.set(
    share,
    turn.then(
      () => {},
      () => {},
    ),
  );
  return unless(job.signal, turn);
}
