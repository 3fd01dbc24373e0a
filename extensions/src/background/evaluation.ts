import { Refusal } from "../shared/refusal";
import type { Core } from "./core";
import type { PageDocument } from "./document";
import { unless } from "./emitter";
import type { Job } from "./job";
import { scrubberOf } from "./outbound";

export type Outcome = { value: unknown } | { thrown: string };

export const notJson = new Refusal("eval_failed", "The script ran, but its result is not JSON.");

/** The eval gate: the only way in which a Gateway's code reaches a page. `run` gets code whose value is a promise. */
export function evaluateApproved(
  job: Job,
  script: string,
  { tickets, documents }: Core,
  run: (code: string, document: PageDocument) => Promise<Outcome>,
): Promise<unknown> {
  const { share } = job;
  return tickets.spendOnTab(job, { primitive: "script", script }, ({ documentId }) =>
    documents.withCurrent(share, job, async (document, wait) => {
      await document.call("ping", {}, wait);
      if (documentId && documentId !== document.id)
        throw new Refusal("target_changed", "The tab has loaded another page.");
      // A page cannot forge `location`, so this holds even if the tab navigates while the command is on its way.
      const inOrigin = `if (location.origin !== ${JSON.stringify(share.origin)}) throw "The tab has left the origin.";`;
      const running = run(`${inOrigin} (async () => {${script}\n})()`, document);
      const outcome = await unless(wait.signal, running).catch((cause) => explain(cause, job));
      await documents.currentId(share);
      if ("thrown" in outcome) throw new Refusal("eval_failed", `The script threw: ${outcome.thrown}`);
      return scrubberOf(share, "revealed").data(outcome.value ?? null, []);
    }),
  );
}

function explain(cause: unknown, { deadline }: Job): never {
  if (Date.now() >= deadline) throw new Refusal("timeout", "The script started, but did not finish in time.");
  if (cause instanceof Refusal) throw cause;
  throw new Refusal("outcome_unknown", "The script started, but the page went away before it finished.");
}
