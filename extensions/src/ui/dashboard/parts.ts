// Small pieces that several sections show.
import { onPress } from "../common/controls";
import { type Content, create } from "../common/dom";
import { foreignLine } from "../common/foreign-text";
import { language, type MessageKey, message } from "../common/i18n";

export function number(value: number): string {
  return value.toLocaleString(language());
}

export function flag(key: MessageKey, className = ""): HTMLElement {
  return create("span", `flag ${className}`, message(key));
}

/** Every row has the same buttons, so each is described by the element that names its row. */
export function rowButton(key: MessageKey, className: string, name: HTMLElement, act: () => void): HTMLButtonElement {
  const button = create("button", `small ${className}`, message(key));
  button.id = `${name.id}:${key}`;
  button.setAttribute("aria-describedby", name.id);
  onPress(button, act);
  return button;
}

/** Error codes stay as the CLI and the audit log spell them. */
export function outcomeLabel(outcome: string): HTMLElement {
  if (outcome === "ok") return create("span", "outcome", message("outcomeOk"));
  if (outcome === "pending") return create("span", "outcome pending", message("outcomePending"));
  return create("span", "outcome failed", foreignLine(outcome));
}

/** Names with their values. One without a value is left out. */
export function facts(list: [name: Content, value: Content | undefined][]): HTMLElement {
  return create(
    "dl",
    "facts",
    ...list.flatMap(([name, value]) => (value ? [create("dt", "", name), create("dd", "", value)] : [])),
  );
}
