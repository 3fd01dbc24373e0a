// What abg has masked is never written back: the page would lose what the mask stood for.
import { countMarks } from "../../shared/redaction/marks";
import { Refusal } from "../../shared/refusal";
import type { Frames } from "../page/frames";
import type { Job } from "../tabs/job";
import type { Write } from "./write";

export async function refuseMaskedText(job: Job, write: Write, frames: Frames): Promise<void> {
  const { intent } = write;
  const navigatesTo = !write.target && write.navigates === "history" ? "" : intent.url;
  const text = intent.text ?? "";
  const marks = countMarks(text) + countMarks(navigatesTo ?? "");
  const mayBeLastDigits = /^\d{4}$/.test(text.trim());
  if (marks === 0 && !mayBeLastDigits) return;
  const target = write.target && write.spec.kind === "field" ? write.target : undefined;
  const replaced = target
    ? await frames
        .within(job.share, target.frame, job, ({ document, frame }, wait) =>
          document.call("marksIn", { selector: target.selector, ref: target.ref, frame }, wait),
        )
        .catch(() => undefined)
    : undefined;
  if (marks === 0 && replaced?.holdsCard)
    throw new Refusal("masked_text", "The field holds a card number, of which abg gives only four digits.", {
      hint: "Leave the field as it is, or fill in the whole number.",
    });
  // A text may have such marks of its own, and then keeps them.
  if (marks > (replaced?.ownMarks ?? 0))
    throw new Refusal("masked_text", "The text has abg's mask in it, in the place of something secret.");
}
