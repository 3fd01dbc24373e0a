import type { ButtonHTMLAttributes, VNode } from "preact";
import { pressed } from "./controls";
import { type MessageKey, phrase } from "./i18n";

type Props = ButtonHTMLAttributes & { label: MessageKey; onPress(): unknown };

export function Button({ label, onPress, ...attributes }: Props): VNode {
  return (
    <button type="button" {...attributes} onClick={pressed(onPress)}>
      {phrase(label)}
    </button>
  );
}
