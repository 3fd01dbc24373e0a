import { type EditorRequest, type EditorState, editorEvents } from "../../shared/editor-probe-protocol";
import { abortable } from "../../shared/emitter";
import { isRefusal } from "../../shared/refusal";
import type { Share } from "../tabs/shares";
import type { PageDocument } from "./document";
import { inPageWorld } from "./page-world";

/**
 * A code editor's text is in the page's own world, which the runtime cannot see into. The probe goes there only once a
 * call has failed for lack of that text, and the call is then made again.
 */
export async function withEditorProbe<T>(
  share: Share,
  document: PageDocument,
  signal: AbortSignal,
  call: () => Promise<T>,
): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    if (!isRefusal(cause, "text_incomplete")) throw cause;
    const injection = inPageWorld(share, document, probe, editorEvents);
    await abortable(
      signal,
      injection.catch(() => Promise.reject(cause)),
    );
    return call();
  }
}

/** What the libraries hang on an editor's elements and on the window. */
interface Handles {
  CodeMirror?: CodeMirror5;
  cmView?: { view: CodeMirror6 };
  cmTile?: { view: CodeMirror6 };
  env?: { editor?: Ace };
  monaco?: { editor?: { getEditors?(): Monaco[]; EditorOption: { readOnly: number } } };
}

interface CodeMirror5 {
  getValue(): string;
  getSelection(): string;
  isReadOnly(): boolean;
  listSelections(): unknown[];
  setSelections(ranges: unknown[], primary: undefined, options: { scroll: boolean }): void;
  getScrollInfo(): { left: number; top: number };
  scrollTo(left: number, top: number): void;
  lastLine(): number;
  firstLine(): number;
}

interface CodeMirror6 {
  state: {
    doc: { length: number };
    selection: { main: { from: number; to: number } };
    readOnly: boolean;
    sliceDoc(from?: number, to?: number): string;
  };
  dispatch(change: { selection: unknown }): void;
}

interface Ace {
  getValue(): string;
  getSelectedText(): string;
  getReadOnly(): boolean;
  selection: { toJSON(): unknown; fromJSON(ranges: unknown): void; selectAll(): void };
  exitMultiSelectMode?(): void;
}

interface Monaco {
  getDomNode(): Element | null;
  getValue(): string;
  getOption(option: number | undefined): boolean;
  getModel(): { getFullModelRange(): unknown; getValueInRange(range: unknown): string };
  getSelections(): unknown[];
  setSelections(ranges: unknown[]): void;
  setSelection(range: unknown): void;
}

/** Runs in the page, so it can use nothing outside itself. It reads and selects, and never changes text. */
function probe(events: typeof editorEvents): void {
  interface Editor {
    read(): EditorState;
    /** Returns its undoing. */
    selectAll(): () => void;
  }

  const codeMirror5 = (editor: CodeMirror5): Editor => ({
    read: () => ({ text: editor.getValue(), selected: editor.getSelection(), readOnly: editor.isReadOnly() }),
    selectAll() {
      const select = (ranges: unknown[]): void => editor.setSelections(ranges, undefined, { scroll: false });
      const [before, { left, top }] = [editor.listSelections(), editor.getScrollInfo()];
      select([{ anchor: { line: editor.firstLine(), ch: 0 }, head: { line: editor.lastLine() } }]);
      return () => {
        select(before);
        editor.scrollTo(left, top);
      };
    },
  });

  const codeMirror6 = (editor: CodeMirror6): Editor => ({
    read() {
      const { state } = editor;
      const { from, to } = state.selection.main;
      return { text: state.sliceDoc(), selected: state.sliceDoc(from, to), readOnly: state.readOnly };
    },
    selectAll() {
      const { selection, doc } = editor.state;
      editor.dispatch({ selection: { anchor: 0, head: doc.length } });
      return () => editor.dispatch({ selection });
    },
  });

  const ace = (editor: Ace): Editor => ({
    read: () => ({ text: editor.getValue(), selected: editor.getSelectedText(), readOnly: editor.getReadOnly() }),
    selectAll() {
      const before = editor.selection.toJSON();
      editor.exitMultiSelectMode?.();
      editor.selection.selectAll();
      return () => editor.selection.fromJSON(before);
    },
  });

  const monaco = (editor: Monaco, readOnlyOption: number | undefined): Editor => ({
    read: () => ({
      text: editor.getValue(),
      selected: editor.getModel().getValueInRange(editor.getSelections()[0]),
      readOnly: editor.getOption(readOnlyOption),
    }),
    selectAll() {
      const before = editor.getSelections();
      editor.setSelection(editor.getModel().getFullModelRange());
      return () => editor.setSelections(before);
    },
  });

  function editorAt(root: Element & Handles, view: Handles): Editor | undefined {
    if (root.CodeMirror) return codeMirror5(root.CodeMirror);
    if (root.env?.editor) return ace(root.env.editor);
    const content = root.querySelector<Element & Handles>(":scope > .cm-scroller > .cm-content");
    const drawn = content?.cmTile ?? content?.cmView;
    if (drawn) return codeMirror6(drawn.view);
    const api = view.monaco?.editor;
    const found = api?.getEditors?.().find((editor) => editor.getDomNode() === root);
    return found && monaco(found, api?.EditorOption.readOnly);
  }

  let restoreSelection: (() => void) | undefined;

  function serve(view: Window): void {
    const answer = (event: Event): void => {
      // A frame that is new gets the probe by a second injection into all of them.
      event.stopImmediatePropagation();
      const editor = editorAt(event.composedPath()[0] as Element, view as Handles);
      const request: EditorRequest = (event as CustomEvent).detail;
      if (request === "selectAll") restoreSelection = editor?.selectAll();
      if (request === "restoreSelection") restoreSelection?.();
      view.dispatchEvent(new CustomEvent(events.answer, { detail: JSON.stringify(editor?.read() ?? null) }));
    };
    try {
      view.addEventListener(events.request, answer, true);
    } catch {
      return; // It is of another origin.
    }
    for (let index = 0; index < view.length; index++) serve(view[index] as Window);
  }

  serve(window);
}
