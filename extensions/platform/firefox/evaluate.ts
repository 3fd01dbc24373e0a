import type { Job } from "../../src/background/tabs/job";
import { outcomeOf, type ScriptOutcome } from "../../src/background/tabs/platform";
import { Refusal } from "../../src/shared/refusal";
import { firefox } from "./api";

/** Runs in the page. JSON is made there, since the browser refuses a result that holds a function or a node. */
const reporting = `.then(
  (value) => { try { return { json: JSON.stringify(typeof value === "bigint" ? value + "n" : typeof value === "number" && !isFinite(value) ? String(value) : value) ?? "null" } } catch { return {} } },
  (cause) => ({ thrown: String(cause) }))`;

/** A user script is the one way to run code whatever the page's Content Security Policy says. */
export async function evaluate(job: Job, code: string, documentId: string): Promise<ScriptOutcome> {
  if (!firefox.userScripts || !(await chrome.permissions.contains({ permissions: ["userScripts"] })))
    throw new Refusal("permission_required", "The user has not given the browser's permission to run scripts.", {
      hint: "Ask the user to switch on \"Allow JavaScript eval\" in the popup's settings, and to allow the browser's prompt.",
    });
  job.signal.throwIfAborted();
  const [{ result, error } = {}] = await firefox.userScripts.execute({
    target: { tabId: job.share.tabId, documentIds: [documentId] },
    js: [{ code: code + reporting }],
    world: "MAIN",
    injectImmediately: true,
  });
  if (error !== undefined) return { thrown: String(Object(error).message ?? error) };
  if (!result) throw new Error("no result");
  return outcomeOf(result);
}
