import type { FrameworkArgs } from "../../generated/protocol";
import { abortable } from "../../shared/emitter";
import { isCredentialName } from "../../shared/redaction/credential-names";
import { mask } from "../../shared/redaction/spans";
import { DocumentGone, type PageDocument, type Wait } from "../page/document";
import type { Documents } from "../page/documents";
import { inPageWorld } from "../page/page-world";
import type { Job } from "../tabs/job";
import { scrubberOf, tallyOf } from "../tabs/redact";
import type { Share } from "../tabs/shares";
import { probeReact, type ReactReport } from "./react-probe";

const mostNodes = 5000;

/** With `withholdValues` every prop is masked, since any of them may hold what was typed in a field. */
export async function inspectFramework(
  documents: Documents,
  job: Job,
  args: FrameworkArgs,
  withholdValues: boolean,
): Promise<unknown> {
  const { share } = job;
  const report = await documents.withCurrent(share, job, (document, wait) =>
    args.kind === "react"
      ? react(share, document, Math.min(args.maxNodes, mostNodes), withholdValues, wait)
      : document.call("framework", args, wait),
  );
  job.signal.throwIfAborted();
  return scrubberOf(share, "traffic").data(report, []);
}

async function react(
  share: Share,
  document: PageDocument,
  maxNodes: number,
  maskAll: boolean,
  wait: Wait,
): Promise<object> {
  const probing = inPageWorld(share, document, probeReact, maxNodes);
  const [injection] = await abortable(
    wait.signal,
    probing.catch(() => Promise.reject(new DocumentGone())),
  );
  const report: ReactReport = injection?.result ?? { available: false, reason: "The page's hook failed." };
  // Only the runtime knows the secrets that are too short to be looked for in text.
  const values = report.components?.flatMap(({ props }) => props.map(([, value]) => value)) ?? [];
  const { secret } = await document.call("recognise", { values }, wait);
  const hidden = new Set(secret.map((index) => values[index]));
  const scrubber = scrubberOf(share, "traffic");
  const shown = ([name, value]: [string, string]): [string, string] => {
    const telling = !/^(\[.*\]|true|false|null|undefined|)$/.test(value);
    const kind = hidden.has(value) ? "secret" : telling && (maskAll ? "field" : isCredentialName(name) && "credential");
    if (kind) tallyOf(share).note(kind);
    return [scrubber.text(name), kind ? mask : value];
  };
  return {
    ...report,
    components: report.components?.map((each) => ({ ...each, props: Object.fromEntries(each.props.map(shown)) })),
  };
}
