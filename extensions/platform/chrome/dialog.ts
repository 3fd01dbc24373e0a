import type { Core } from "../../src/background/core";
import { setOffBy } from "../../src/background/input";
import type { Job } from "../../src/background/job";
import type { CdpCommand, Effects } from "../../src/generated/protocol";
import { Refusal } from "../../src/shared/refusal";
import { type Debugger, notRelayed } from "./debugger";

/** Relays the approved answer, and reports what the page went on to do. */
export function answerDialog(job: Job, { method, params }: CdpCommand, core: Core, cdp: Debugger): Promise<Effects> {
  const { accept = false, promptText = "", ...others } = params as { accept?: boolean; promptText?: string };
  if (method !== "Page.handleJavaScriptDialog" || Object.keys(others).length > 0) throw notRelayed();
  const { share } = job;
  const { shares, events, documents, tickets } = core;
  return tickets.spendOnTab(job, { primitive: "dialog", accept, text: promptText }, async ({ write }) => {
    const open = share.dialog;
    const recording = events.record(share.tabId);
    try {
      await cdp.send(share, method, { accept, promptText: write.intent.text ?? open?.offered ?? "" }).catch(() => {
        throw new Refusal("no_dialog_pending", "The dialog has closed meanwhile.");
      });
      if (share.dialog === open) shares.remember(share, { dialog: undefined });
      const leaving =
        (accept && open?.type === "beforeunload") ||
        (await documents
          .withCurrent(share, job, (document, wait) => document.call("ping", {}, wait))
          .then(
            (page) => page.leaving && open?.type !== "beforeunload",
            () => false,
          ));
      const arrived =
        !leaving || (await recording.until(() => recording.has("committed", "failed", "dialog", "closed"), job.signal));
      const ending = shares.ending(share);
      return { ...setOffBy(job, recording, ending), loading: !arrived && !ending.aborted, trusted: true };
    } finally {
      recording.stop();
    }
  });
}
