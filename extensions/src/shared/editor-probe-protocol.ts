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

/** A code editor's own document, as the page runtime reaches it. */
export interface Model {
  /** Line breaks are "\n". */
  read(): Promise<EditorState & { warning?: string }>;
  /** Differs after nearly any edit. Unlike `read`, it cannot disturb one that is under way. */
  glance(): string;
  /** The editor has to have the focus. Returns the undoing. */
  selectAll(): Promise<() => unknown>;
  readOnly?: boolean;
}
