// Taking back what a write that failed has done to the content of fields.

import { isEditable, isTextControl } from "../dom/fields";
import { innermostFocus, isLive, windowOf } from "../dom/tree";
import { nextFrame } from "../until";
import { borrowFocus } from "./selection";
import { bubbling, fire } from "./synthetic/events";
import { runHistory } from "./synthetic/keyboard";

export class Rollback {
  readonly #before = new Map<Element, string>();
  #edits = 0;

  /** Call it before each edit. Typed text may go on into other fields, as a code's digits do. */
  note(field: Element): void {
    this.#edits++;
    if (!this.#before.has(field) && (isTextControl(field) || isEditable(field)))
      this.#before.set(field, contentOf(field));
  }

  /** Returns false if a field could not be put back. */
  async run(): Promise<boolean> {
    for (const [field, before] of [...this.#before].reverse()) {
      if (!isLive(field)) continue;
      if (!isTextControl(field)) {
        if (contentOf(field) !== before) await borrowFocus(field, () => this.#undo(field, before));
      } else if (field.value !== before || field.validity.badInput) {
        field.value = before;
        await fire(field, new (windowOf(field).InputEvent)("input", { ...bubbling, inputType: "historyUndo" }));
      }
    }
    return [...this.#before].every(([field, before]) => !isLive(field) || contentOf(field) === before);
  }

  /** Only an editor's own history can bring back its formatting. */
  async #undo(field: Element, before: string): Promise<void> {
    const step = async (command: "undo" | "redo"): Promise<boolean> => {
      const now = contentOf(field);
      if (innermostFocus(document) !== field) return false;
      await runHistory(field, command);
      await nextFrame();
      return contentOf(field) !== now;
    };
    let undone = 0;
    while (contentOf(field) !== before && undone < this.#edits && (await step("undo"))) undone++;
    // Its history has joined our edit to one of the user's, which must not be lost.
    while (contentOf(field) !== before && undone > 0 && (await step("redo"))) undone--;
  }
}

function contentOf(field: Element): string {
  if (isTextControl(field)) return field.value;
  return `${field.querySelectorAll("img[src], video, audio, iframe, hr, table").length} ${field.textContent}`;
}
