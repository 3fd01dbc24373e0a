import type { WaitArgs } from "../generated/protocol";
import { type Conditions, variablesOf } from "../runtime/predicate/paths";
import { isRefusal } from "../shared/refusal";
import { unless } from "./emitter";
import type { Frames } from "./frames";
import type { Job } from "./job";
import { probeVariables } from "./probe";

/** A variable changes without any event. */
const probeAgainMs = 50;

/** The part of `wait` that outlasts a document or needs the page's own world. */
export async function waitFor(job: Job, args: WaitArgs, frames: Frames): Promise<object> {
  if (args.ms) {
    if (args.load)
      await frames.within(job.share, args.frame, job, ({ document, frame }, wait) =>
        document.call("wait", { load: args.load, frame }, wait),
      );
    await pause(args.ms, job.signal);
  }
  const variables = args.predicate ? variablesOf(args.predicate) : [];
  await frames.within(job.share, args.frame, job, async ({ document, frame }, wait) => {
    // Always set here: a Gateway that could supply these could have its guesses compared with the secrets.
    const conditions: Conditions = { ...args, frame, probed: [] };
    if (variables.length === 0) return document.call("wait", conditions, wait);
    for (;;) {
      const route = frame ? await document.call("locateFrame", { frame }, wait) : [];
      conditions.probed = await unless(wait.signal, probeVariables(job.share, document, route, variables));
      try {
        return await document.call("wait", conditions, { deadline: Date.now(), signal: wait.signal });
      } catch (cause) {
        if (!isRefusal(cause, "timeout") || Date.now() >= wait.deadline) throw cause;
      }
      await pause(Math.min(probeAgainMs, wait.deadline - Date.now()), wait.signal);
    }
  });
  return {};
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return unless(signal, new Promise((resume) => setTimeout(resume, ms)));
}
