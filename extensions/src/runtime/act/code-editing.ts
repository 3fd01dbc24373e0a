// Writing in a code editor. It would indent typed text and close its brackets, so the text is handed over as a paste.

import type { Model } from "../../shared/editor-probe-protocol";
import { isRefusal, Refusal } from "../../shared/refusal";
import type { InputOutcome } from "../../shared/runtime-protocol";
import type { CodeEditor } from "../dom/code-editors";
import { withPlainBreaks } from "../dom/fields";
import { hasFocus } from "../dom/focus";
import { isLive } from "../dom/tree";
import { modelOf } from "../editors/model";
import { pasteAtCaret } from "../editors/monaco";
import type { Page } from "../page";
import { NotYet, nextTask, type TimeLimit, until } from "../until";
import type { ReadBack } from "./change";
import type { Ready } from "./guard";
import { Guard, type Hooks } from "./guard";
import { pasteEvent } from "./synthetic/clipboard-events";
import { moveFocus } from "./synthetic/focus";
import { offerKey, offerShortcut, runHistory } from "./synthetic/keyboard";
import { edit } from "./synthetic/text-editing";
import { changedValue, renderingMs } from "./typing";

/** An editor may ask its extensions about a paste before it takes it. */
const pastingMs = 2000;

export interface CodeEdit {
  text: string;
  /** What the text replaces. "end" is the selection if the editor has the focus. */
  at: "all" | "selection" | "end";
}

/** Refuses an editor that could not be written in and read back. */
export function checkCodeEditor(page: Page, editor: CodeEditor): void {
  if (modelOf(editor).readOnly)
    throw new Refusal("element_not_editable", `${page.mention(editor.input)} is read-only.`);
}

function pasteIntoCode(input: Element, text: string): void {
  pasteEvent(input, { "text/plain": text, ...pasteAtCaret });
}

async function deleteFromCode(input: Element): Promise<boolean> {
  return (await offerKey("Backspace")) || edit(input, "delete");
}

/** The browser's editing commands would reach only the editor's input. */
export function commandCodeEditor(page: Page, editor: CodeEditor, command: string, text: string): ReadBack {
  const { input } = editor;
  const model = modelOf(editor);
  const run = async (): Promise<ReadBack> => {
    if (command === "selectAll") return model.selectAll().then(() => () => ({}));
    const before = await model.read();
    const glance = model.glance();
    if (command === "insertText") pasteIntoCode(input, text);
    else if (command === "delete") await deleteFromCode(input);
    else await runHistory(input, command as "undo" | "redo");
    return async (limit) => {
      const now = await readAfterEdit(model, glance, limit);
      if (now.text !== before.text || (command === "insertText" && before.selected === text)) return {};
      throw new Refusal("action_failed", `${page.mention(input)} had nothing to ${command}, or is read-only.`);
    };
  };
  const ran = run();
  return async (limit) => (await ran)(limit);
}

/** Reads once the editor has reacted, or has had its time. */
async function readAfterEdit(
  model: Model,
  glanceBefore: string,
  { deadline, signal }: TimeLimit,
): ReturnType<Model["read"]> {
  const end = Math.min(deadline, performance.now() + pastingMs);
  const read = (): ReturnType<Model["read"]> => {
    if (model.glance() === glanceBefore && performance.now() < end)
      throw new NotYet(new Refusal("timeout", "The editor has not reacted."));
    return model.read();
  };
  return until(read, { deadline: end + renderingMs, signal });
}

export async function armCodeEditor(
  page: Page,
  ready: Ready,
  hooks: Hooks,
  editor: CodeEditor,
  { text, at }: CodeEdit,
): Promise<Guard> {
  if (!hasFocus(editor.input)) {
    moveFocus(editor.input);
    await nextTask();
    if (!hasFocus(editor.input))
      throw new NotYet(new Refusal("action_failed", `${page.mention(editor.input)} does not keep the focus.`));
    if (at === "end") await offerShortcut("End");
  }
  const model = modelOf(editor);
  await model.read();
  return new CodeGuard(page, ready, hooks, model, { text: withPlainBreaks(text), at });
}

class CodeGuard extends Guard {
  readonly #model: Model;
  readonly #edit: CodeEdit;
  #before = { text: "", selected: "" };
  #glance = "";
  #restoreSelection: (() => unknown) | undefined;

  constructor(page: Page, ready: Ready, hooks: Hooks, model: Model, edit: CodeEdit) {
    super(page, ready, hooks);
    this.#model = model;
    this.#edit = edit;
  }

  override async sendInput(): Promise<void> {
    const { element } = this.ready;
    const { text, at } = this.#edit;
    this.decide(isLive(element) && hasFocus(element) && (at !== "selection" || this.hooks.unchanged()));
    if (this.arrival !== "landed") return;
    this.#before = await this.#model.read();
    if (at === "all") this.#before.selected = this.#before.text;
    // With nothing selected, deleting would take a character.
    if (this.#before.selected === text && (at === "all" || text === "")) return;
    if (at === "all") this.#restoreSelection = await this.#model.selectAll();
    this.#glance = this.#model.glance();
    if (!hasFocus(element)) return;
    if (text === "") await deleteFromCode(element);
    else pasteIntoCode(element, text);
  }

  protected override mayPaste(event: ClipboardEvent): boolean {
    return !event.isTrusted;
  }

  protected async verify(limit: TimeLimit): Promise<Partial<InputOutcome>> {
    const { element } = this.ready;
    const { text } = this.#edit;
    const before = this.#before;
    if (before.selected === text) return { field: {} };
    const now = await readAfterEdit(this.#model, this.#glance, limit).catch((cause) => {
      if (!isRefusal(cause, "text_incomplete")) throw cause;
    });
    if (!now) return { warning: "The editor got the text, but could not be read back." };
    if (now.text === before.text) {
      await this.#restoreSelection?.();
      throw new Refusal("action_failed", `${this.page.mention(element)} got the text, but did not take it.`, {
        hint: "It may be read-only.",
      });
    }
    const exact = isReplacement(before.text, before.selected, text, now.text);
    return { field: exact ? {} : changedValue(this.page, element, now.text), warning: now.warning };
  }
}

/** Whether `after` is `before` with `inserted` in the place of one occurrence of `removed`. */
function isReplacement(before: string, removed: string, inserted: string, after: string): boolean {
  const kept = before.length - removed.length;
  if (after.length !== kept + inserted.length) return false;
  let [head, tail] = [0, 0];
  while (head < kept && before[head] === after[head]) head++;
  while (tail < kept && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const at = after.indexOf(inserted, kept - tail);
  return at >= 0 && at <= head;
}
