// The input of a write. The worker builds it, and the browser or the page runtime gives it.
import type { FileInfo, Key, Point } from "../generated/protocol";

export type Input =
  | { primitive: "pointer"; steps: PointerStep[] }
  | { primitive: "keyboard"; steps: KeyStep[] }
  | { primitive: "edit"; edit: Edit };

export interface PointerStep extends Point {
  action: "move" | "press" | "release" | "wheel";
  /** "left", "right" or "middle", and for a move the one that is down. */
  button: string;
  clicks: number;
  modifiers: number;
  /** How far the wheel scrolls. */
  by?: Point;
}

export interface KeyStep extends Key {
  /** "insert" enters text as an input method does, with no key events. */
  action: "keydown" | "keyup" | "insert";
  modifiers: number;
  /** The editing command that the key stands for, such as "paste". */
  command?: string;
}

/** "setValue" is for a field that has a picker in place of text. */
export type EditAction =
  "setValue" | "focus" | "reveal" | "scrollBy" | "choose" | "replaceHtml" | "attach" | "selectText" | "execCommand";

/** A change that no pointer or key can make. Each action uses only the fields that it needs. */
export interface Edit {
  action: EditAction;
  value?: string;
  command?: string;
  values?: string[];
  labels?: string[];
  by?: Point;
  index?: number;
  /** These have been staged beforehand. */
  files?: FileInfo[];
}

/** One kind of content for the clipboard. */
export interface Clip {
  mime: string;
  text: string;
}

/**
 * How a field takes its value. A picker is a date, a colour or a slider. An editor may show only a part of its content,
 * so it has to be asked to select all. A code editor would indent typed text, so it is handed the text whole.
 */
export type FieldKind = "line" | "lines" | "editor" | "code" | "picker";
