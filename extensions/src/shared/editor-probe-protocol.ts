// The page runtime asks the editor probe with an event on the editor, and gets JSON back in an event on the window.
// The page can hear both and forge either, and gains nothing by it: they are about its own text.

export const editorEvents = { request: "abg-editor-request", answer: "abg-editor-answer" };

/** "restoreSelection" undoes the latest "selectAll". */
export type EditorRequest = "read" | "selectAll" | "restoreSelection";

export interface EditorState {
  text: string;
  selected: string;
  readOnly?: boolean;
}
