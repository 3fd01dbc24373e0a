import { type Measurement, type Methods, type PageCalls, pageCallNames } from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import type { Core } from "./core";
import { navigate } from "./navigation";
import type { Handler } from "./platform";

export type Handlers<Declared extends { [Name in keyof Declared]: { args: unknown; result: unknown } }> = {
  [Name in keyof Declared]: Handler<Declared[Name]["args"], Declared[Name]["result"]>;
};

/** What every browser's extension does for a Gateway. None of it changes a setting or shares a tab. */
export function commonMethods({ shares, documents, tickets, input, events }: Core): Handlers<Methods> {
  return {
    async page(job, { call, args }) {
      const name = pageCallNames.find((known) => known === call);
      if (!name) throw new Refusal("invalid_argument", "The page runtime has no such call.");
      const result = await documents.withCurrent(job.share, job, (document, wait) =>
        document.call(name, args as PageCalls[typeof name]["args"], wait),
      );
      if (name === "measure") (result as Measurement).viewport.zoom = await chrome.tabs.getZoom(job.share.tabId);
      job.signal.throwIfAborted();
      return result;
    },
    authorize: (job, write) => tickets.authorize(job, write),
    await: (job) => tickets.answer(job),
    aim: (job) => tickets.aim(job),
    pointer: (job, steps) => input.run(job, { primitive: "pointer", steps }),
    keyboard: (job, steps) => input.run(job, { primitive: "keyboard", steps }),
    edit: (job, edit) => input.run(job, { primitive: "edit", edit }),
    navigate: (job, { url }) =>
      tickets.spendOnTab(job, { primitive: "navigation", url }, () =>
        navigate(job, shares, events, () => chrome.tabs.update(job.share.tabId, { url })),
      ),
    async raise({ share }) {
      const tab = await chrome.tabs.update(share.tabId, { active: true });
      if (tab) await chrome.windows.update(tab.windowId, { focused: true });
      return {};
    },
    async revoke({ share }) {
      shares.end(share, "revoked");
      await shares.saved();
      return {};
    },
  };
}
