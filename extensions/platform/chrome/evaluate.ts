import type { Core } from "../../src/background/core";
import { unless } from "../../src/background/emitter";
import type { Job } from "../../src/background/job";
import { scrub } from "../../src/background/shares";
import type { CdpCommand } from "../../src/generated/protocol";
import { messageOf, Refusal } from "../../src/shared/refusal";
import { type Debugger, notRelayed } from "./debugger";

interface Evaluation {
  result: { value?: unknown; unserializableValue?: string };
  exceptionDetails?: { text: string; exception?: { description?: string; value?: unknown } };
}

/** The eval gate: the only way in which a Gateway's code reaches a page. */
export function evaluate(
  job: Job,
  { method, params }: CdpCommand,
  { tickets, documents }: Core,
  cdp: Debugger,
): Promise<unknown> {
  const { expression: script, ...others } = params as { expression: string };
  if (method !== "Runtime.evaluate" || Object.keys(others).length > 0) throw notRelayed();
  const { share } = job;
  return tickets.spendOnTab(job, { primitive: "script", script }, ({ documentId }) =>
    documents.withCurrent(share, job, async (document, wait) => {
      await unless(wait.signal, cdp.require(share));
      await document.call("ping", {}, wait);
      if (documentId && documentId !== document.id)
        throw new Refusal("target_changed", "The tab has loaded another page.");
      // A page cannot forge `location`, so this holds even if the tab navigates while the command is on its way.
      const inOrigin = `if (location.origin !== ${JSON.stringify(share.origin)}) throw "The tab has left the origin.";`;
      const evaluated = cdp.send<Evaluation>(share, method, {
        expression: `${inOrigin} (async () => {${script}\n})()`,
        awaitPromise: true,
        returnByValue: true,
        timeout: Math.max(1, job.deadline - Date.now()),
      });
      const { result, exceptionDetails } = await unless(wait.signal, evaluated).catch((cause) => explain(cause, job));
      await documents.currentId(share);
      if (!exceptionDetails) return scrub(share, result.value ?? result.unserializableValue ?? null);
      const { text, exception } = exceptionDetails;
      throw new Refusal("eval_failed", `The script threw: ${exception?.description ?? exception?.value ?? text}`);
    }),
  );
}

function explain(cause: unknown, { deadline }: Job): never {
  if (Date.now() >= deadline) {
    throw new Refusal("timeout", "The script started, but did not finish in time.");
  }
  if (cause instanceof Refusal) throw cause;
  if (/by value|reference chain/.test(messageOf(cause)))
    throw new Refusal("eval_failed", "The script ran, but its result is not JSON.");
  throw new Refusal("outcome_unknown", "The script started, but the page went away before it finished.");
}
