import type { FieldKind } from "../../shared/input";
import { codeEditorOf } from "./code-editors";
import { closest, is, type Scope } from "./tree";

const pickers = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);
const valueless = new Set(["checkbox", "radio", "file", "submit", "reset", "button", "image", "hidden"]);

export type TextControl = HTMLInputElement | HTMLTextAreaElement;

export function isTextControl(element: Element): element is TextControl {
  return is(element, "textarea") || (is(element, "input") && !valueless.has(element.type));
}

export function isFileInput(element: Element): element is HTMLInputElement & { type: "file" } {
  return is(element, "input") && element.type === "file";
}

export function isEditable(element: Element): element is HTMLElement {
  return (element as HTMLElement).isContentEditable === true;
}

export function isEditingHost(element: Element): boolean {
  return element.hasAttribute("contenteditable") && isEditable(element) && !element.parentElement?.isContentEditable;
}

/** An element with an EditContext is told what was typed, and draws the text itself. */
export function editContextOf(element: Element): { text: string } | undefined {
  return (element as { editContext?: { text: string } | null }).editContext ?? undefined;
}

export function withPlainBreaks(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** How the element takes a value, or undefined if it takes none. */
export function fieldKindOf(element: Element): FieldKind | undefined {
  if (is(element, "input")) return pickers.has(element.type) ? "picker" : isTextControl(element) ? "line" : undefined;
  if (codeEditorOf(element)) return "code";
  // In one block of a block editor, the shortcut for selecting all would select the other blocks too.
  if (editContextOf(element) || (isEditingHost(element) && holdsBlocks(element))) return "editor";
  return is(element, "textarea") || isEditable(element) ? "lines" : undefined;
}

export function holdsBlocks(element: Element): boolean {
  return [...element.children].some((child) => !/^(inline|none|contents)/.test(getComputedStyle(child).display));
}

export function isDisabled(element: Element): boolean {
  return closest(element, (e) => e.matches(':disabled:not(fieldset), [aria-disabled="true"]')) !== undefined;
}

export function isReadOnly(element: Element): boolean {
  return (isTextControl(element) && element.readOnly) || element.getAttribute("aria-readonly") === "true";
}

/** Finds labels with one pass over each scope. Asking each field for its `labels` takes a pass for every field. */
export class Labels {
  readonly #byScope = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

  of(control: Element): HTMLLabelElement[] {
    const scope = control.getRootNode() as Scope;
    let labels = this.#byScope.get(scope);
    if (!labels) {
      labels = Map.groupBy(scope.querySelectorAll("label"), (label) => label.control);
      this.#byScope.set(scope, labels);
    }
    return labels.get(control) ?? [];
  }
}
