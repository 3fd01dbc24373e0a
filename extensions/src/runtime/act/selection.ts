// Putting the focus and the selection back where the user had them.
import { codeEditorOf } from "../dom/code-editors";
import { isEditable, isTextControl } from "../dom/fields";
import { focusHolder } from "../dom/focus";
import { innermostFocus, isLive, isText, isWholePage, windowOf } from "../dom/tree";
import { fieldEvent } from "./synthetic/changes";
import { mute } from "./synthetic/events";
import { moveFocus } from "./synthetic/focus";

/** Call it before the field is focused. If the page has moved the focus on by then, the focus stays there. */
export function rememberSelection(field: Element): () => void {
  const focused = innermostFocus(document);
  const offsets = [...new Set([field, focused])].map(rememberOffsets);
  const range = rememberRange(focused);
  return () => {
    if (innermostFocus(document) === focusHolder(field)) {
      if (focused !== focusHolder(field)) leave(field, focused);
      range();
    }
    for (const restore of offsets) restore();
  };
}

function leave(field: Element, to: Element): void {
  // An editor would select everything again when it next gets the focus.
  const selection = windowOf(field).getSelection();
  if (isEditable(field) && !codeEditorOf(field) && selection?.type === "Range") {
    selection.collapseToStart();
    announceSelection(field);
  }
  if (isWholePage(to) || !isLive(to) || !moveFocus(to)) moveFocus(undefined);
  if (to.ownerDocument !== innermostFocus(document).ownerDocument) windowOf(to).focus();
}

/** The browser's own event comes in a later task, by when an editor may have drawn its old selection again. */
export function announceSelection(near: Element): void {
  near.ownerDocument.dispatchEvent(new (windowOf(near).Event)("selectionchange"));
}

function rememberOffsets(field: Element): () => void {
  if (!isTextControl(field) || field.selectionStart === null || codeEditorOf(field)) return () => {};
  const { selectionStart, selectionEnd, selectionDirection, scrollTop, scrollLeft } = field;
  return () => {
    const moved = field.selectionStart !== selectionStart || field.selectionEnd !== selectionEnd;
    if (moved && field.selectionStart !== null)
      field.setSelectionRange(selectionStart, selectionEnd, selectionDirection ?? undefined);
    field.scrollTo({ top: scrollTop, left: scrollLeft, behavior: "instant" });
  };
}

/** A text control and a code editor keep a selection of their own. */
function rememberRange(focused: Element): () => void {
  const selection = windowOf(focused).getSelection();
  if (!selection || isTextControl(focused) || codeEditorOf(focused)) return () => {};
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  if (!anchorNode || !focusNode) return () => selection.removeAllRanges();
  const [anchor, focus] = [rememberPoint(anchorNode, anchorOffset), rememberPoint(focusNode, focusOffset)];
  return () => {
    selection.setBaseAndExtent(...anchor(), ...focus());
    announceSelection(focused);
  };
}

/** An editor that has undone a change has the same structure as before, but other nodes. */
function rememberPoint(node: Node, offset: number): () => [Node, number] {
  const path: { parent: Node; index: number }[] = [];
  for (let child = node; child.parentNode; child = child.parentNode)
    path.push({ parent: child.parentNode, index: Array.prototype.indexOf.call(child.parentNode.childNodes, child) });
  return () => {
    let found = node;
    if (!node.isConnected) {
      const steps = path.slice(0, path.findIndex(({ parent }) => parent.isConnected) + 1).reverse();
      found = steps.reduce((parent, { index }) => parent.childNodes[index] ?? parent, steps[0]?.parent ?? node);
    }
    return [found, Math.min(offset, (isText(found) ? found : found.childNodes).length)];
  };
}

/** Focuses an editor's input while `use` runs. The field that the user is in is not told, or it might save or close. */
export async function borrowFocus<T>(input: Element, use: (hasFocus: boolean) => Promise<T>): Promise<T> {
  const focused = innermostFocus(document);
  if (focused === input) return use(true);
  const restore = rememberSelection(input);
  const over = new AbortController();
  const hide = (event: Event): void => {
    if (event.composedPath()[0] !== focused) return;
    mute(event);
    if (event.type === "change") changeOnBlur(focused);
  };
  // Another editor has to know, or the keys would be taken for its own.
  if (!codeEditorOf(focused))
    for (const type of ["blur", "focusout", "change", "focus", "focusin"])
      windowOf(focused).addEventListener(type, hide, { capture: true, signal: over.signal });
  try {
    moveFocus(input);
    return await use(innermostFocus(document) === input);
  } finally {
    restore();
    over.abort();
  }
}

/** The browser counts a change event that was hidden from the page as given. */
function changeOnBlur(field: Element): void {
  const over = new AbortController();
  const options = { capture: true, signal: over.signal };
  const give = (): unknown => field.dispatchEvent(fieldEvent(field, "change"));
  field.addEventListener("change", () => over.abort(), options);
  field.addEventListener("blur", give, options);
}
