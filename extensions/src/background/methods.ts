import {
  type AnnotateArgs,
  type FrameworkArgs,
  type Measurement,
  type Methods,
  type PageCalls,
  pageCallNames,
  type Target,
  type WaitArgs,
} from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import type { Core } from "./core";
import { unless } from "./emitter";
import { inspectFramework } from "./framework";
import { navigate } from "./navigation";
import type { Handler } from "./platform";
import { waitFor } from "./waiting";

export type Handlers<Declared extends { [Name in keyof Declared]: { args: unknown; result: unknown } }> = {
  [Name in keyof Declared]: Handler<Declared[Name]["args"], Declared[Name]["result"]>;
};

/** What every browser's extension does for a Gateway. None of it changes a setting or shares a tab. */
export function commonMethods({
  shares,
  documents,
  frames,
  tickets,
  plans,
  reveals,
  input,
  events,
  annotations,
  platform,
}: Core): Handlers<Methods> {
  return {
    async page(job, { call, args: asked }) {
      const name = pageCallNames.find((known) => known === call);
      if (!name) throw new Refusal("invalid_argument", "The page runtime has no such call.");
      const withholdValues = reveals.guards(job);
      const args: object = { ...Object(asked), withholdValues };
      const revealed = await reveals.admitCall(job, name, args);
      if (name === "wait") return waitFor(job, args as WaitArgs, frames);
      if (name === "framework") return inspectFramework(documents, job, args as FrameworkArgs, withholdValues);
      if (name === "annotate") return annotations.forAgent(job.share, args as AnnotateArgs, job);
      const given = args as PageCalls[typeof name]["args"] & Target;
      const result = await frames.within(job.share, given.frame, job, ({ document, frame, root }, wait) => {
        if (root && name === "measure")
          throw new Refusal("invalid_argument", "A screenshot takes no --frame of another origin.", {
            hint: "Name the iframe element.",
          });
        if (revealed && revealed.documentId !== documents.connected(job.share)?.id)
          throw new Refusal("target_changed", "The tab has loaded another page.");
        return document.call(revealed ? "getRevealed" : name, { ...given, frame }, wait);
      });
      if (name === "measure") (result as Measurement).viewport.zoom = await chrome.tabs.getZoom(job.share.tabId);
      job.signal.throwIfAborted();
      return result;
    },
    authorize: (job, write) => tickets.authorize(job, write),
    rehearse: (job, write) => tickets.rehearse(job, write),
    propose: (job, plan) => plans.propose(job, plan),
    reveal: (job, disclosure) => reveals.ask(job, disclosure),
    await: (job) => ([plans, reveals].find((kind) => kind.has(job.ticket)) ?? tickets).answer(job),
    stage: (job, chunk) => tickets.stage(job, chunk).then(() => ({})),
    frames: (job) => unless(job.signal, frames.list(job.share)),
    async access(job) {
      const document = (await documents.currentId(job.share)) ?? "";
      const { origin, frameOrigins = [] } = job.share;
      return { document, terms: JSON.stringify([origin, frameOrigins, reveals.guards(job)]) };
    },
    aim: (job) => tickets.aim(job),
    pointer: (job, steps) => input.run(job, { primitive: "pointer", steps }),
    keyboard: (job, steps) => input.run(job, { primitive: "keyboard", steps }),
    edit: (job, edit) => input.run(job, { primitive: "edit", edit }),
    navigate: (job, journey) =>
      tickets.spendOnTab(job, { primitive: "navigation", journey }, async ({ write }) => {
        const { url, steps } = journey;
        const { tabId } = job.share;
        const go = (): Promise<unknown> => (url ? chrome.tabs.update(tabId, { url }) : chrome.tabs.reload(tabId));
        const route = steps ? await platform().history(job.share, steps) : { url: url && new URL(url).href, go };
        if (steps && route.url !== write.intent.url)
          throw new Refusal("target_changed", "The tab's history has changed, so that step would lead elsewhere.");
        return navigate(job, shares, events, route);
      }),
    async raise({ share }) {
      const tab = await chrome.tabs.update(share.tabId, { active: true });
      // A phone has no windows to order.
      if (tab) await chrome.windows.update?.(tab.windowId, { focused: true });
      return {};
    },
    async revoke({ share }) {
      shares.end(share, "revoked");
      await shares.saved();
      return {};
    },
  };
}
