import type { Target } from "../../generated/protocol";
import type { Edit } from "../../shared/input";
import { insertion, press } from "../../shared/input-steps";
import { shortcut } from "../page/targets";
import type { Write, Writes } from "./write";

export function editOf({ selector, ref, frame }: Target, edit: Edit, intent: Write["intent"] = {}): Write {
  return {
    fitsAllowance: true,
    target: { selector, ref, frame },
    spec: { kind: "edit", edit },
    intent,
    input: () => ({ primitive: "edit", edit }),
  };
}

function filling({ selector, ref, frame }: Target, value: string): Write {
  return {
    fitsAllowance: true,
    target: { selector, ref, frame },
    spec: { kind: "field", text: value },
    intent: { text: value },
    input({ field }) {
      const text = field === "line" || field === "picker" ? value.replace(/[\r\n]+$/, "") : value;
      if (field === "picker") return { primitive: "edit", edit: { action: "setValue", value: text } };
      const steps = text === "" ? press("Delete", 0) : [insertion(text)];
      return { primitive: "keyboard", steps: field === "editor" ? [...press("a", shortcut), ...steps] : steps };
    },
  };
}

type Names =
  | "fill"
  | "replace-editable"
  | "clear"
  | "focus"
  | "scroll-into-view"
  | "select"
  | "select-text"
  | "replace"
  | "upload"
  | "exec-command";

export const editingWrites: Writes<Names> = {
  fill: (params) => filling(params, params.value),
  "replace-editable": (params) => filling(params, params.value),
  clear: (params) => filling(params, ""),
  focus: (params) => editOf(params, { action: "focus" }),
  "scroll-into-view": (params) => editOf(params, { action: "reveal" }),
  select: ({ value: values = [], label: labels = [], ...target }) =>
    editOf(target, { action: "choose", values, labels }, { options: [...labels, ...values] }),
  "select-text": ({ text, index, ...target }) => editOf(target, { action: "selectText", value: text, index }, { text }),
  replace: ({ html, ...target }) => ({
    ...editOf(target, { action: "replaceHtml", value: html }, { text: html }),
    fitsAllowance: false,
  }),
  upload: ({ file: files, ...target }) => ({
    ...editOf(target, { action: "attach", files }, { files }),
    fitsAllowance: false,
  }),
  "exec-command": ({ frame, command, value }) =>
    editOf({ frame }, { action: "execCommand", command, value }, { command, text: value }),
};
