import type { Core } from "../../src/background/core";
import { evaluateApproved, notJson } from "../../src/background/evaluation";
import type { Job } from "../../src/background/job";
import type { CdpCommand } from "../../src/generated/protocol";
import { messageOf } from "../../src/shared/refusal";
import { type Debugger, notRelayed } from "./debugger";

interface Evaluation {
  result: { value?: unknown; unserializableValue?: string };
  exceptionDetails?: { text: string; exception?: { description?: string; value?: unknown } };
}

export function evaluate(job: Job, { method, params }: CdpCommand, core: Core, cdp: Debugger): Promise<unknown> {
  const { expression: script, ...others } = params as { expression: string };
  if (method !== "Runtime.evaluate" || Object.keys(others).length > 0) throw notRelayed();
  return evaluateApproved(job, script, core, async (expression) => {
    await cdp.require(job.share);
    job.signal.throwIfAborted();
    const timeout = Math.max(1, job.deadline - Date.now());
    const { result, exceptionDetails } = await cdp
      .send<Evaluation>(job.share, method, { expression, awaitPromise: true, returnByValue: true, timeout })
      .catch((cause) => Promise.reject(/by value|reference chain/.test(messageOf(cause)) ? notJson : cause));
    if (!exceptionDetails) return { value: result.value ?? result.unserializableValue };
    const { text, exception } = exceptionDetails;
    return { thrown: String(exception?.description ?? exception?.value ?? text) };
  });
}
