import type { DetailsHTMLAttributes, VNode } from "preact";
import type { PopupAction, PopupState } from "../../shared/ui-protocol";
import { switched } from "../common/controls";
import type { Content } from "../common/dom";
import { type MessageKey, phrase } from "../common/i18n";

export interface Props {
  state: PopupState;
  send(action: PopupAction): void;
}

/** The folding sections are at the bottom, and would otherwise open out of view. */
export function Fold({
  name,
  heading,
  children,
  ...attributes
}: DetailsHTMLAttributes & { name: string; heading: Content }): VNode {
  return (
    <details
      {...attributes}
      onToggle={({ currentTarget: fold }) => fold.open && fold.scrollIntoView({ block: "nearest" })}
    >
      <summary id={`${name}-toggle`}>{heading}</summary>
      {children}
    </details>
  );
}

interface SettingProps {
  id: string;
  label: MessageKey;
  note: Content;
  on: boolean;
  /** Switching it on makes the browser safer, which few switches do. */
  tightens?: boolean;
  hidden?: boolean;
  onSwitch(on: boolean, input: HTMLInputElement): unknown;
}

export function Setting({ id, label, note, on, tightens, hidden, onSwitch }: SettingProps): VNode {
  return (
    <div class="setting" hidden={hidden}>
      <label for={id}>{phrase(label)}</label>
      <input
        id={id}
        type="checkbox"
        role="switch"
        class={tightens ? undefined : "loosens"}
        checked={on}
        aria-describedby={`${id}-note`}
        onClick={switched(onSwitch)}
      />
      <p id={`${id}-note`} class="quiet">
        {note}
      </p>
    </div>
  );
}

/** Asks for the browser's permission. It has to be called in the click, and the prompt may close the popup. */
export function isGranted(permissions: chrome.permissions.Permissions): Promise<boolean> {
  return chrome.permissions.request(permissions).catch(() => false);
}
