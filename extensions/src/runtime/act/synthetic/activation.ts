// Clicking with a key, submitting with Enter, and what a click from script does not do.
import { fieldKindOf, isTextControl } from "../../dom/fields";
import { closest, is, type Scope, windowOf } from "../../dom/tree";
import { bubbling, fire, type Modifiers, type Warn } from "./events";

export const links = "a[href], area[href]";
export const buttons =
  "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file], [type=color])";
export const toggles = "input:is([type=checkbox], [type=radio])";

export function clickByKey(element: Element, modifiers: Partial<Modifiers> = {}): Promise<boolean> {
  const view = windowOf(element);
  return fire(element, new view.PointerEvent("click", { ...bubbling, ...modifiers, view, pointerId: -1 }));
}

export async function submitImplicitly(field: HTMLInputElement | HTMLSelectElement): Promise<void> {
  const { form } = field;
  if (!form) return;
  const all = (form.getRootNode() as Scope).querySelectorAll<HTMLInputElement>("button, input");
  const controls = [...all].filter((control) => control.form === form);
  const button = controls.find(({ type }) => type === "submit" || type === "image");
  if (button) {
    if (!button.matches(":disabled")) await clickByKey(button);
  } else if (isTextControl(field) && controls.filter(isTextControl).length === 1) {
    form.requestSubmit();
  }
}

export function isDropDown(element: Element): boolean {
  return is(element, "select") && !element.multiple && element.size <= 1;
}

/** A browser opens its pickers only for a person's own input. */
export function warnOfActivation(clicked: Element, warn: Warn): void {
  const label = closest(clicked, (each) => is(each, "label")) as HTMLLabelElement | undefined;
  const control = label?.control ?? clicked;
  if (isDropDown(clicked)) {
    warn("Input from script does not open the list of a <select>. Use `abg select`.");
  } else if (control.matches("input[type=file]")) {
    warn("Input from script does not open the file picker. Use `abg upload`.");
  } else if (fieldKindOf(control) === "picker" && !control.matches("[type=range]")) {
    warn("Input from script does not open the browser's picker. Use `abg fill`.");
  } else if (clicked.matches(":is(video, audio)[controls]")) {
    warn("Input from script does not reach the browser's own media controls.");
  }
}
