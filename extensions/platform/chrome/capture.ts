import type { Core } from "../../src/background/core";
import { DocumentGone } from "../../src/background/document";
import { unless } from "../../src/background/emitter";
import type { Job } from "../../src/background/job";
import type { Share } from "../../src/background/shares";
import type { CdpCommand } from "../../src/generated/protocol";
import { type Debugger, notRelayed, unavailable } from "./debugger";

const relayed = new Map([
  ["Page.captureScreenshot", ["format", "clip", "captureBeyondViewport", "optimizeForSpeed"]],
  ["Page.printToPDF", ["printBackground"]],
]);

/** Each tab's last capture. Two at once would disturb each other's clip and screencast. */
const queues = new WeakMap<Share, Promise<unknown>>();

/** Relays a screenshot or a PDF, with secret fields masked, and only if the shared document was there from start to end. */
export async function capture(
  job: Job,
  { method, params }: CdpCommand,
  { documents, frames }: Core,
  cdp: Debugger,
): Promise<unknown> {
  const known = relayed.get(method);
  if (!known || Object.keys(params as object).some((name) => !known.includes(name))) throw notRelayed();
  const { share } = job;
  const printing = method === "Page.printToPDF";
  const take = (): Promise<unknown> =>
    documents.withCurrent(share, job, async (document, wait) => {
      await unless(wait.signal, cdp.require(share));
      const runtimes = [document, ...(await unless(wait.signal, frames.guestsOf(share)))];
      const capture = crypto.randomUUID();
      try {
        await Promise.all(runtimes.map((runtime) => runtime.call("mask", { capture, printing }, wait)));
        // A tab in the background draws nothing, and the capture hangs, unless something is watching it.
        cdp.tell(share, "Page.startScreencast", { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 });
        const taken = cdp.send(share, method, params as object);
        const picture = await unless(
          wait.signal,
          taken.catch((cause) => Promise.reject(document.isGone ? new DocumentGone() : unavailable(cause))),
        );
        const masks = await Promise.all(runtimes.map((runtime) => runtime.call("unmask", { capture }, wait)));
        // Either way the picture may show what it must not, and is taken again.
        if (masks.some(({ covered }) => !covered) || (await documents.currentId(share)) !== document.id)
          throw new DocumentGone();
        return picture;
      } catch (cause) {
        for (const runtime of runtimes) runtime.tell("unmask", { capture });
        throw cause;
      } finally {
        cdp.tell(share, "Page.stopScreencast");
      }
    });
  const turn = (queues.get(share) ?? Promise.resolve()).then(take);
  queues.set(
    share,
    Promise.allSettled([turn]).then(() => {}),
  );
  return unless(job.signal, turn);
}
