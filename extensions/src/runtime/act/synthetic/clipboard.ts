// The extension's clipboard permissions let a content script run these commands.
import { Refusal } from "../../../shared/refusal";
import { isTextControl } from "../../dom/fields";
import { windowOf } from "../../dom/tree";
import { hasSelectedText } from "./caret";
import { noteEdit } from "./changes";
import { bubbling, fire, intercepting, mute } from "./events";
import { insertText, mayEdit, runCommand, takesTyping } from "./text-editing";

function refused(what: string): Refusal {
  return new Refusal("action_failed", `The browser does not let input from script ${what}.`, {
    hint: "Use `abg fill`, `abg keyboard inserttext` or `abg get text`.",
  });
}

export function copy(focused: Element, command: "copy" | "cut"): void {
  const wanted = hasSelectedText(focused) && (command === "copy" || takesTyping(focused));
  if (!runCommand(focused, command) && wanted) throw refused(command);
}

/**
 * While a command runs no other can, and many pages answer a paste with one. So the page gets a copy of the browser's
 * paste event, once that is over. In Firefox a copy cannot carry the data, and the page gets the event itself.
 */
export async function paste(focused: Element, asText: boolean): Promise<void> {
  const root = focused.ownerDocument;
  const view = windowOf(focused);
  const clipboardData = new view.DataTransfer();
  const copied = new view.ClipboardEvent("paste", { ...bubbling, clipboardData });
  const carries = copied.clipboardData === clipboardData;
  let held = false;
  const capturePaste = (event: ClipboardEvent): void => {
    if (!carries || event.defaultPrevented || !event.clipboardData) return;
    held = true;
    mute(event);
    event.preventDefault();
    for (const type of asText ? ["text/plain"] : event.clipboardData.types)
      if (type !== "Files") clipboardData.setData(type, event.clipboardData.getData(type));
    if (!asText) for (const file of event.clipboardData.files) clipboardData.items.add(file);
  };
  if (!root.queryCommandSupported("paste")) throw refused("paste");
  // Firefox sends a paste to the selection, and not to the focus.
  const selection = view.getSelection();
  if (!carries && !takesTyping(focused) && !focused.contains(selection?.anchorNode ?? null))
    selection?.collapse(focused);
  noteEdit(focused);
  // Where the page gets the browser's own paste event, it gets its beforeinput too.
  intercepting(root, "paste", capturePaste, () => (carries ? runCommand(focused, "paste") : root.execCommand("paste")));
  if (!held || !(await fire(focused, copied)) || !takesTyping(focused)) return;
  const text = clipboardData.getData("text/plain");
  const content = isTextControl(focused) ? { data: text } : { dataTransfer: clipboardData };
  if (!(await mayEdit(focused, { inputType: "insertFromPaste", ...content }))) return;
  // The browser's own paste is what makes HTML safe.
  if (asText) await insertText(focused, text);
  else intercepting(root, "paste", mute, () => runCommand(focused, "paste"));
}
