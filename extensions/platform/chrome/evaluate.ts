import type { Job } from "../../src/background/tabs/job";
import { notJson, type ScriptOutcome } from "../../src/background/tabs/platform";
import { messageOf } from "../../src/shared/refusal";
import type { Debugger } from "./debugger";

interface Evaluation {
  result: { value?: unknown; unserializableValue?: string };
  exceptionDetails?: { text: string; exception?: { description?: string; value?: unknown } };
}

export async function evaluate(cdp: Debugger, job: Job, expression: string): Promise<ScriptOutcome> {
  await cdp.require(job.share);
  job.signal.throwIfAborted();
  const timeout = Math.max(1, job.deadline - Date.now());
  const { result, exceptionDetails } = await cdp
    .send<Evaluation>(job.share, "Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true, timeout })
    .catch((cause) => Promise.reject(/by value|reference chain/.test(messageOf(cause)) ? notJson : cause));
  if (!exceptionDetails) return { value: result.value ?? result.unserializableValue };
  const { text, exception } = exceptionDetails;
  return { thrown: String(exception?.description ?? exception?.value ?? text) };
}
