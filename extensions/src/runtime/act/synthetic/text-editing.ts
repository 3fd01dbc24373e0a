// Changing text. The browser's editing commands make the change, so that undo, maxlength and the input event are its
// own. An editor may take the beforeinput event instead, and change its model itself.
import { traits } from "../../../shared/traits";
import { fieldKindOf, isEditable, isTextControl } from "../../dom/fields";
import { innermostFocus, windowOf } from "../../dom/tree";
import { hasSelectedText, type Motion, moveCaret } from "./caret";
import { noteEdit } from "./changes";
import { bubbling, dispatch, fire, intercepting, microtasks, mute } from "./events";
import { insertInOneEdit, needsOneEdit } from "./many-lines";

const inputTypes = {
  insertText: "insertText",
  insertParagraph: "insertParagraph",
  insertLineBreak: "insertLineBreak",
  delete: "deleteContentBackward",
  forwardDelete: "deleteContentForward",
  undo: "historyUndo",
  redo: "historyRedo",
  bold: "formatBold",
  italic: "formatItalic",
  underline: "formatUnderline",
};

export type EditCommand = keyof typeof inputTypes;

export function takesTyping(element: Element): boolean {
  return isTextControl(element) ? fieldKindOf(element) !== "picker" && !element.readOnly : isEditable(element);
}

function selectedRanges(field: Element): StaticRange[] {
  const view = windowOf(field);
  const selection = view.getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (isTextControl(field) || !range || !field.contains(range.commonAncestorContainer)) return [];
  const { startContainer, startOffset, endContainer, endOffset } = range;
  return [new view.StaticRange({ startContainer, startOffset, endContainer, endOffset })];
}

function beforeInput(field: Element, init: InputEventInit): InputEvent {
  const targetRanges = init.inputType?.startsWith("history") ? [] : selectedRanges(field);
  return new (windowOf(field).InputEvent)("beforeinput", { ...bubbling, targetRanges, ...init });
}

/** Fires beforeinput, and says whether the edit is still the browser's to make. */
export async function mayEdit(field: Element, init: InputEventInit): Promise<boolean> {
  // A command acts on whatever has the focus.
  return (await fire(field, beforeInput(field, init))) && innermostFocus(document) === field;
}

export function runCommand(field: Element, command: string, value?: string): boolean {
  const root = field.ownerDocument;
  noteEdit(field);
  // WebKit, alone, fires a beforeinput of its own for a command.
  return intercepting(root, "beforeinput", mute, () => root.execCommand(command, false, value));
}

/** Returns false if the browser had nothing to do, and the page did not take the edit either. */
export async function edit(field: Element, command: EditCommand, data?: string): Promise<boolean> {
  if (!(await mayEdit(field, { inputType: inputTypes[command], data }))) return true;
  return command === "insertText" ? insertText(field, data ?? "") : runCommand(field, command);
}

export async function insertText(field: Element, text: string): Promise<boolean> {
  const paragraphs = text.includes("\n") && hasParagraphs(field);
  // An editor may leave plain typing to the browser, and yet throw away elements that it did not make.
  if (paragraphs && !(await mayEdit(field, { inputType: "insertReplacementText", data: text }))) return true;
  if (needsOneEdit(field, text)) return insertInOneEdit(field, text, (...command) => runCommand(field, ...command));
  if (!paragraphs) return runCommand(field, "insertText", text);
  // Firefox would put in bare line breaks, which an editor reads as spaces.
  for (const [i, line] of text.split(/\r?\n/).entries()) {
    if (i > 0 && takesParagraph(field)) {
      await microtasks();
      if (innermostFocus(document) !== field) return false;
    } else if (i > 0 && !runCommand(field, "insertParagraph")) return false;
    if (line !== "" && !runCommand(field, "insertText", line)) return false;
  }
  return true;
}

/** In WebKit one editor drops a paragraph that it was not offered. Others do if they get to run between two commands. */
function takesParagraph(field: Element): boolean {
  return traits.commandsFireBeforeInput && !dispatch(field, beforeInput(field, { inputType: "insertParagraph" }));
}

export function hasParagraphs(field: Element): boolean {
  return isEditable(field) && field.contentEditable !== "plaintext-only";
}

export async function erase(field: Element, motion: Motion): Promise<void> {
  const command = motion.forward ? "forwardDelete" : "delete";
  if (motion.unit === "character" || hasSelectedText(field)) return void (await edit(field, command));
  const inputType = `delete${motion.unit === "word" ? "Word" : "SoftLine"}${motion.forward ? "Forward" : "Backward"}`;
  if (!(await mayEdit(field, { inputType }))) return;
  moveCaret(field, motion, true);
  if (hasSelectedText(field)) runCommand(field, command);
}
