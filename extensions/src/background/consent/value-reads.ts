// Credentials are given only as a write would be allowed. Through Cloud, so are a field's value and a response's body.
import type { GetArgs, Target, ValueRead } from "../../generated/protocol";
import { matchesGlob } from "../../shared/glob";
import { Refusal } from "../../shared/refusal";
import { same } from "../../shared/same";
import type { ElementView, Intent } from "../../shared/ui-protocol";
import type { Documents } from "../page/documents";
import type { Frames } from "../page/frames";
import { describeIn } from "../page/targets";
import type { Job } from "../tabs/job";
import type { Profile } from "../tabs/profile";
import type { Coverage, Permit, Permits, ShownValue } from "./permits";

/** How long an approval may lie unused, beyond the time that its command may wait. */
const unusedMs = 60_000;

/** Asks the user about one such read, and lets exactly that one through. */
export class ValueReads {
  constructor(
    private readonly profile: Profile,
    private readonly documents: Documents,
    private readonly frames: Frames,
    private readonly permits: Permits,
  ) {}

  /** Whether the request may have values only with the user's approval. */
  guards({ withhold }: Job): boolean {
    const { cloud, settings } = this.profile;
    return withhold || (cloud !== undefined && settings.askBeforeWrite);
  }

  /** Gives the id of the permit, or "" if none is needed. */
  async ask(job: Job, read: ValueRead): Promise<string> {
    if (!read.forceApproval && !(read.what === "credentials" ? this.#guardsCredentials(job) : this.guards(job))) {
      job.approval = { mode: "off", outcome: "not_required" };
      return "";
    }
    const [covers, intent] = await this.#describe(job, read);
    const place = { share: job.share, origin: job.share.origin };
    await this.permits.ask(job, intent);
    return this.permits.grant(job, [place], covers).keepFor(job.deadline - Date.now() + unusedMs).id;
  }

  /** Comes before every call of the page runtime. If the call may give credentials, it says of which document. */
  async admitCall(
    job: Job,
    call: string,
    args: Partial<GetArgs>,
  ): Promise<{ documentId: string | undefined } | undefined> {
    const { share } = job;
    const isAt = ({ shown }: { shown: ShownValue }): boolean => same(shown.target, targetOf(args));
    if (call === "get" && args.reveal === true) {
      if (!this.#guardsCredentials(job)) return { documentId: await this.documents.currentId(share) };
      const permit = this.permits.find(
        "credentials",
        share,
        job,
        (covers) => isAt(covers) && covers.property === propertyOf(args),
      );
      return this.#checkAsShown(job, used(permit).shown);
    }
    const givesValue = call === "draft" || (call === "get" && /value$/.test(String(args.property)));
    if (givesValue && this.guards(job))
      await this.#checkAsShown(job, used(this.permits.find("field", share, job, isAt)).shown);
    return undefined;
  }

  admitBody(job: Job, url: string): void {
    if (this.guards(job)) used(this.permits.find("body", job.share, job, (covers) => matchesGlob(covers.url, url)));
  }

  #guardsCredentials(job: Job): boolean {
    return this.guards(job) || this.profile.settings.askBeforeWrite || job.share.readOnly;
  }

  async #describe(job: Job, read: ValueRead): Promise<[Coverage, Intent]> {
    if (read.what === "body") {
      const url = String(read.url || "*");
      return [
        { kind: "body", url },
        { op: "read body", item: url },
      ];
    }
    const shown = await this.#look(job, read);
    if (read.what !== "credentials")
      return [
        { kind: "field", shown },
        { op: "read field", element: shown.element },
      ];
    const element = shown.element.locator === "" ? undefined : shown.element;
    const property = propertyOf(read);
    // With no element, the window can name only the top page's address or title.
    if (!element && (read.frame !== undefined || (property !== "url" && property !== "title")))
      throw new Refusal("invalid_argument", "--reveal needs an element here, for the user to be shown.");
    return [
      { kind: "credentials", shown, property },
      { op: "read credentials", element, item: property },
    ];
  }

  async #checkAsShown(job: Job, shown: ShownValue): Promise<{ documentId: string }> {
    const now = await this.#look(job, shown.target);
    // What was shown only by its locator may have appeared since.
    if (
      !shown.documentId ||
      now.documentId !== shown.documentId ||
      now.address !== shown.address ||
      (shown.element.role !== "unknown" && !same(now.element, shown.element))
    )
      throw new Refusal("target_changed", "That is no longer what the user was asked about.");
    return { documentId: shown.documentId };
  }

  async #look(job: Job, given: Target): Promise<ShownValue> {
    const { share } = job;
    const target = targetOf(given);
    const byLocator: ElementView = { role: "unknown", name: "", locator: target.selector ?? target.ref ?? "" };
    const documentId = await this.documents.currentId(share);
    if (!byLocator.locator) return { target, documentId, address: share.url, element: byLocator };
    const element = await this.frames
      .within(share, target.frame, job, async (runtime, wait) => {
        const request = { writeId: "", target: { ...target, frame: runtime.frame }, spec: { kind: "hover" } } as const;
        return (await describeIn(share, runtime, await runtime.document.call("peek", request, wait))).element;
      })
      .catch(() => byLocator);
    return { target, documentId, address: share.url, element };
  }
}

function used<Covered extends Coverage>(permit: Permit<Covered> | undefined): Covered {
  if (!permit)
    throw new Refusal("approval_required", "This read needs the user's approval.", { hint: "Run the command again." });
  permit.end();
  return permit.covers;
}

function targetOf({ selector, ref, frame }: Target): Target {
  return { selector, ref, frame };
}

function propertyOf({ property = "", name }: Partial<GetArgs>): string {
  return name ? `${property} ${name}` : String(property);
}
