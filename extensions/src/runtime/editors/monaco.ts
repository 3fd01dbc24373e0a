// A Monaco that is bundled into an application, as in VS Code, has no handle that script could reach. It is read as a
// person would: select all, copy, and its "cursor undo". All that takes one task, so no key of the user's comes between.

import type { Model } from "../../shared/editor-probe-protocol";
import { borrowFocus } from "../act/selection";
import { copyEvent } from "../act/synthetic/clipboard-events";
import { offerKey, offerShortcut } from "../act/synthetic/keyboard";
import type { CodeEditor } from "../dom/code-editors";
import { withPlainBreaks } from "../dom/fields";
import { NotYet } from "../until";
import { incomplete } from "./incomplete";

const metadataType = "vscode-editor-data";

/** Without it, Monaco takes text that equals a line which it has copied for a whole line, and pastes it above the caret. */
export const pasteAtCaret = { [metadataType]: JSON.stringify({ version: 1, isFromEmptySelection: false }) };

export function monacoByKeys({ root, input }: CodeEditor): Model {
  // Vim's keys show by their cursor. There the shortcuts below change the text.
  if (root.querySelector(".cursors-layer:is(.cursor-block-style, .cursor-underline-style)"))
    throw incomplete("The editor has Vim's keys, so all of its text cannot be selected safely.");

  const selected = (): string => {
    const copied = copyEvent(input);
    // With nothing selected, it copies the caret's line.
    return /"isFromEmptySelection":\s*true/.test(copied.getData(metadataType))
      ? ""
      : withPlainBreaks(copied.getData("text/plain"));
  };

  const looksEmpty = (): boolean =>
    copyEvent(input).getData("text/plain").trim() === "" &&
    (document.hidden || root.querySelector(".view-lines")?.textContent.trim() === "");

  async function selectAll(): Promise<{ text: string; before: string; restore(): Promise<boolean> }> {
    const before = selected();
    if (!(await offerShortcut("a"))) throw incomplete();
    const text = selected();
    // It may not have drawn its last change yet.
    if (text === "" && !looksEmpty()) throw new NotYet(incomplete());
    const restore = async (): Promise<boolean> => {
      if (text === before || ((await offerShortcut("u")) && selected() === before)) return true;
      await offerKey("ArrowLeft"); // Or the user's next key would replace everything.
      return false;
    };
    return { text, before, restore };
  }

  return {
    read: () =>
      borrowFocus(input, async (hasFocus) => {
        if (!hasFocus) throw incomplete("The editor does not take the focus, so its text cannot be selected.");
        const { text, before, restore } = await selectAll();
        const warning = (await restore()) ? undefined : "This editor cannot undo a selection, so its caret has moved.";
        return { text, selected: before, warning };
      }),
    glance: () => copyEvent(input).getData("text/plain"),
    selectAll: async () => (await selectAll()).restore,
  };
}
