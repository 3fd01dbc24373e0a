// A code editor's own document, of which the page draws only a part.
import type { Model } from "../../shared/editor-probe-protocol";
import { type EditorRequest, type EditorState, editorEvents } from "../../shared/editor-probe-protocol";
import type { CodeEditor } from "../dom/code-editors";
import { withPlainBreaks } from "../dom/fields";
import { windowOf } from "../dom/tree";
import { incomplete } from "./incomplete";
import { monacoByKeys } from "./monaco";

/** It changes nothing. Where the probe is missing it fails, and the worker then adds that and asks again. */
export function modelOf(editor: CodeEditor): Model {
  const { root } = editor;
  const state = ask(root, "read");
  if (state === null && root.matches(".monaco-editor")) return monacoByKeys(editor);
  const read = (): EditorState => {
    const now = ask(root, "read");
    if (now) return now;
    throw incomplete();
  };
  if (!state) throw incomplete();
  return {
    read: async () => read(),
    glance: () => read().text,
    async selectAll() {
      const now = ask(root, "selectAll");
      if (!now || now.selected !== now.text) throw incomplete();
      return () => ask(root, "restoreSelection");
    },
    readOnly: state.readOnly,
  };
}

/** Gives null if the probe does not know the editor, and undefined if there is no probe. */
function ask(root: Element, request: EditorRequest): EditorState | null | undefined {
  const view = windowOf(root);
  let answer: unknown;
  const hear = (event: Event): unknown => (answer = (event as CustomEvent).detail);
  view.addEventListener(editorEvents.answer, hear);
  root.dispatchEvent(new view.CustomEvent(editorEvents.request, { detail: request, composed: true }));
  view.removeEventListener(editorEvents.answer, hear);
  try {
    const { text, selected, readOnly } = JSON.parse(answer as string) ?? {};
    if (typeof text !== "string" || typeof selected !== "string") return null;
    return { text: withPlainBreaks(text), selected: withPlainBreaks(selected), readOnly: readOnly === true };
  } catch {
    return undefined;
  }
}
