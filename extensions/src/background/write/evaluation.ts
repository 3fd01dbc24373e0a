import { abortable } from "../../shared/emitter";
import { Refusal } from "../../shared/refusal";
import type { Job } from "../tabs/job";
import { scrubberOf } from "../tabs/redact";
import type { WriteServices } from "./write";

/** The only way in which a Gateway's code reaches a page. The script is the body of an async function. */
export function evaluate(
  { documents, platform }: WriteServices,
  job: Job,
  script: string,
  approvedIn: string | undefined,
): Promise<unknown> {
  const { share } = job;
  return documents.withCurrent(share, job, async (document, wait) => {
    await document.call("ping", {}, wait);
    if (approvedIn && approvedIn !== document.id)
      throw new Refusal("target_changed", "The tab has loaded another page.");
    // A page cannot forge `location`, so this holds even if the tab navigates while the command is on its way.
    const inOrigin = `if (location.origin !== ${JSON.stringify(share.origin)}) throw "The tab has left the origin.";`;
    const running = platform.evaluate(job, `${inOrigin} (async () => {${script}\n})()`, document.id);
    const outcome = await abortable(wait.signal, running).catch((cause) => explain(cause, job));
    await documents.currentId(share);
    if ("thrown" in outcome) throw new Refusal("eval_failed", `The script threw: ${outcome.thrown}`);
    return scrubberOf(share, "revealed").data(outcome.value ?? null, []);
  });
}

function explain(cause: unknown, { deadline }: Job): never {
  if (Date.now() >= deadline) throw new Refusal("timeout", "The script started, but did not finish in time.");
  if (cause instanceof Refusal) throw cause;
  throw new Refusal("outcome_unknown", "The script started, but the page went away before it finished.");
}
