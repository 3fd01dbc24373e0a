import type { WriteResult } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { Job } from "../tabs/job";
import { sideEffectsOf } from "./input";
import type { WriteServices } from "./write";

/** Gives the answer, and reports what the page went on to do. */
export async function answerDialog(
  { shares, events, documents }: WriteServices,
  job: Job,
  accept: boolean,
  answer: () => Promise<unknown>,
): Promise<WriteResult> {
  const { share } = job;
  const open = share.dialog;
  const log = events.record(share.tabId);
  try {
    await answer().catch(() => {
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
    const arrived = !leaving || (await log.until(() => log.has("committed", "failed", "dialog", "closed"), job.signal));
    const ending = shares.ending(share);
    return { ...sideEffectsOf(job, log, ending), loading: !arrived && !ending.aborted };
  } finally {
    log.stop();
  }
}
