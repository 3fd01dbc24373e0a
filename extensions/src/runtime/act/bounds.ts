// Holds a write that opens no window of its own to what the user allowed earlier.
import { Refusal } from "../../shared/refusal";
import { notCovered, type TargetInfo, type TargetRequest } from "../../shared/runtime-protocol";
import type { ElementView } from "../../shared/ui-protocol";
import { closest, is, isForeignFrame } from "../dom/tree";

export function checkBounds({ bounds, spec }: TargetRequest, receiver: Element, look: () => TargetInfo): void {
  if (bounds?.kind === "shown") {
    const now = look();
    if (!isAsShown(bounds.element, now.element) || !isAsShown(bounds.to, now.to))
      throw beyond("The element is not the one that the batch's approval named.");
  } else if (bounds) {
    const entersFrame = isForeignFrame(receiver) && ["click", "drag", "keys"].includes(spec.kind);
    if (entersFrame || (bounds.activates && leavesOrigin(receiver, spec.kind === "keys")))
      throw beyond('The input would go to another origin, which "Allow for 10 minutes" does not cover.');
  }
}

function isAsShown(shown: ElementView | undefined, now: ElementView | undefined): boolean {
  if (!shown || shown.role === "unknown") return true;
  const sameRow = !shown.row || shown.row === now?.row;
  return (
    shown.role === now?.role &&
    shown.name === now.name &&
    shown.href === now.href &&
    sameRow &&
    shown.isFileInput === now.isFileInput
  );
}

function leavesOrigin(element: Element, byKey: boolean): boolean {
  const label = closest(element, (candidate) => is(candidate, "label")) as HTMLLabelElement | undefined;
  const address = linkOf(element) ?? formActionOf(element, byKey) ?? formActionOf(label?.control ?? element, false);
  const url = address ? URL.parse(address, element.baseURI) : null;
  return url !== null && url.protocol !== "javascript:" && url.origin !== self.origin;
}

function linkOf(element: Element): string | undefined {
  const link = closest(element, (candidate) => candidate.matches("a[*|href], area[href]"));
  return link?.getAttribute("href") ?? link?.getAttribute("xlink:href") ?? undefined;
}

/** A click submits a form through its button, and Enter through a field too. */
function formActionOf(element: Element, byKey: boolean): string | null | undefined {
  const control = closest(element, (candidate) => is(candidate, "button") || is(candidate, "input"));
  const { form, type } = (control ?? {}) as Partial<HTMLInputElement>;
  const submits = isSubmit(type) || (byKey && type !== "button" && type !== "reset");
  if (!control || !form || !submits) return undefined;
  // Enter in a field presses the form's first submit button.
  const controls = isSubmit(type) ? [control] : (control.getRootNode() as ParentNode).querySelectorAll("button, input");
  const button = ([...controls] as HTMLInputElement[]).find((each) => each.form === form && isSubmit(each.type));
  // A control named "action" or "getAttribute" hides the form's own.
  return button?.getAttribute("formaction") ?? Element.prototype.getAttribute.call(form, "action");
}

function isSubmit(type: string | undefined): boolean {
  return type === "submit" || type === "image";
}

function beyond(message: string): Refusal {
  return new Refusal("target_changed", message, { reason: notCovered, hint: "Run this step by itself." });
}
