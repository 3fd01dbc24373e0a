import { codeEditorOf } from "../dom/code-editors";
import { isTextControl } from "../dom/fields";
import { roleOf } from "../dom/roles";
import { is } from "../dom/tree";
import { collectsKeys } from "../editors/incomplete";
import { type Names, shorten } from "../names";
import type { Secrets } from "../secrets";

/** Only what is true or set is present. */
export interface State {
  level?: number;
  /** What it shows, where its name says something else. */
  text?: string;
  value?: string;
  /** A secret field says only whether it is filled. */
  secret?: "filled" | "empty";
  options?: string[];
  checked?: boolean | "mixed";
  pressed?: boolean;
  selected?: boolean;
  current?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  readonly?: boolean;
  required?: boolean;
  invalid?: boolean;
  focused?: boolean;
  /** It shows only while the pointer is near. */
  onHover?: boolean;
  /** A dialog, or the page, has shut it off. */
  inert?: boolean;
}

const longestValue = 500;
const mostOptions = 30;

export function stateOf(element: Element, role: string, secrets: Secrets): State {
  const state: State = {};
  const aria = (name: string): string | null => element.getAttribute(`aria-${name}`);
  if (role === "heading") state.level = Number(aria("level") ?? element.localName[1]) || 2;
  if (isTextControl(element)) {
    if (secrets.kindOf(element) === "secret") state.secret = element.value ? "filled" : "empty";
    else if (element.value && !codeEditorOf(element) && !collectsKeys(element))
      state.value = shorten(secrets.scrubber.text(secrets.valueInPassing(element)), longestValue);
  } else if (is(element, "select")) {
    state.value = [...element.selectedOptions].map((option) => option.label).join(", ");
    const labels = [...element.options].filter((option) => !option.hidden).map((option) => option.label);
    state.options = labels.length > mostOptions ? [...labels.slice(0, mostOptions), "…"] : labels;
  } else if (is(element, "input") && (element.type === "checkbox" || element.type === "radio")) {
    state.checked = element.indeterminate ? "mixed" : element.checked;
  } else if (is(element, "progress")) {
    if (element.position >= 0) state.value = `${Math.round(element.position * 100)}%`;
  } else if (is(element, "meter")) {
    state.value = String(element.value);
  } else if (element.localName === "summary") {
    state.expanded = element.parentElement?.hasAttribute("open");
  }
  if (element.matches(":focus")) state.focused = true;
  if (!element.matches(stateful)) return state;
  if (aria("checked")) state.checked ??= aria("checked") === "mixed" ? "mixed" : aria("checked") === "true";
  if (aria("expanded")) state.expanded = aria("expanded") === "true";
  if (aria("valuenow") && !state.secret) state.value ??= aria("valuetext") ?? aria("valuenow") ?? "";
  for (const flag of ["pressed", "selected", "invalid"] as const) if (aria(flag) === "true") state[flag] = true;
  if (aria("current") && aria("current") !== "false") state.current = true;
  for (const flag of ["readonly", "required"] as const)
    if (element.hasAttribute(flag) || aria(flag) === "true") state[flag] = true;
  if (element.matches(":disabled") || aria("disabled") === "true") state.disabled = true;
  return state;
}

/** One test that spares most elements a dozen. */
const stateful = [
  ":disabled,[readonly],[required]",
  ..."checked expanded valuenow pressed selected current invalid readonly required disabled"
    .split(" ")
    .map((n) => `[aria-${n}]`),
].join(",");

/** The state as it follows a role and a name, such as ` value="Ada" required`. */
export function stateInWords(state: State): string {
  let words = "";
  for (const [key, value] of Object.entries(state)) {
    if (value === true) words += ` ${key}`;
    else if (value === false) words += key === "expanded" ? " collapsed" : ` un${key}`;
    else words += ` ${key}=${key === "secret" || key === "checked" ? value : JSON.stringify(value)}`;
  }
  return words;
}

export function controlInMarkdown(element: Element, names: Names, secrets: Secrets): string {
  const role = roleOf(element);
  const { focused: _focused, options: _options, checked, ...state } = stateOf(element, role, secrets);
  const name = names.of(element, role, false);
  if (role === "button") return `[${buttonWords(element)}: ${name}]`;
  // A checkbox's label is the text beside it.
  if (checked !== undefined) return tickBox(checked) + (element.ariaLabel ? ` ${name}` : "");
  return `[${role}${name && ` ${JSON.stringify(name)}`}${stateInWords(state)}]`;
}

export function buttonWords(button: Element): string {
  const pressed = button.ariaPressed === "true" ? " pressed" : "";
  return `button${pressed}${button.matches(':disabled, [aria-disabled="true"]') ? " disabled" : ""}`;
}

export function tickBox(checked: boolean | "mixed"): string {
  return `[${checked === "mixed" ? "-" : checked ? "x" : " "}]`;
}
