import type { Job } from "../../src/background/tabs/job";
import { outcomeOf, type ScriptOutcome } from "../../src/background/tabs/platform";
import { Refusal } from "../../src/shared/refusal";

interface Report {
  forbidden?: true;
  json?: string;
  thrown?: string;
}

/** Safari has no user scripts, so the page's own `eval` runs the code, where its Content Security Policy allows that. */
export async function evaluate(job: Job, code: string, documentId: string): Promise<ScriptOutcome> {
  job.signal.throwIfAborted();
  const [injection] = await chrome.scripting.executeScript({
    target: { tabId: job.share.tabId, documentIds: [documentId] },
    world: "MAIN",
    injectImmediately: true,
    func: run,
    args: [code],
  });
  if (!injection?.result) throw new Error("no result");
  if (!injection.result.forbidden) return outcomeOf(injection.result);
  const message = "The page's Content Security Policy forbids eval, so the script did not run.";
  const hint = "Safari cannot override that. Use `abg get`, `abg find` or `abg wait --fn`.";
  throw new Refusal("unsupported_on_safari", message, { hint });
}

/** Runs in the page, so it can use nothing outside itself. */
async function run(code: string): Promise<Report> {
  const inPage: (code: string) => unknown = Reflect.get(window, "eval");
  let value: unknown;
  try {
    inPage("0");
  } catch {
    return { forbidden: true };
  }
  try {
    value = await inPage(code);
  } catch (cause) {
    return { thrown: String(cause) };
  }
  if (typeof value === "bigint") value = `${value}n`;
  else if (typeof value === "number" && !Number.isFinite(value)) value = String(value);
  try {
    return { json: JSON.stringify(value) ?? "null" };
  } catch {
    return {};
  }
}
