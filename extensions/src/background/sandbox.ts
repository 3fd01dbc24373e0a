import type { SandboxChange } from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import type { Core } from "./core";
import { DocumentGone } from "./document";
import { unless } from "./emitter";
import type { Inspector } from "./inspecting";
import type { Job } from "./job";

/** Makes the approved change, and gives the id of the tab that it opened, or 0. */
export function changeSandbox(core: Core, inspector: Inspector, job: Job, change: SandboxChange): Promise<number> {
  const { share } = job;
  const { action, width = 0, height = 0, mobile = false, storage = "", key = "", value = "", url } = change;
  return core.tickets.spendOnTab(job, { primitive: "sandbox", change }, async ({ documentId }) => {
    if (action === "tab-create") return (await chrome.tabs.create({ url, active: false })).id ?? 0;
    if (action === "tab-close") {
      await closeTab(core, job);
    } else if (action.startsWith("viewport")) {
      if (!inspector.emulate) throw new Refusal("invalid_argument", "This browser cannot emulate a viewport.");
      await unless(job.signal, inspector.emulate(share, action === "viewport" ? { width, height, mobile } : undefined));
    } else {
      await core.documents.withCurrent(share, job, (document, wait) => {
        if (documentId && documentId !== document.id)
          throw new Refusal("target_changed", "The tab has loaded another page.");
        return document
          .call("store", { kind: storage, key, value: action === "storage-set" ? value : undefined }, wait)
          .catch((cause) => {
            throw cause instanceof DocumentGone
              ? new Refusal("outcome_unknown", "The page went away as it was changed.")
              : cause;
          });
      });
    }
    return 0;
  });
}

async function closeTab({ events }: Core, { share, patience }: Job): Promise<void> {
  const recording = events.record(share.tabId);
  chrome.tabs.remove(share.tabId).catch(() => {}); // It does not settle while the page asks whether to leave.
  await recording.until(() => recording.has("closed", "dialog"), patience).finally(recording.stop);
  if (recording.has("closed")) return;
  throw recording.has("dialog")
    ? new Refusal("dialog_pending", "The page asks whether to leave it. The tab closes if that is accepted.")
    : new Refusal("outcome_unknown", "The tab was told to close, and has not yet.");
}
