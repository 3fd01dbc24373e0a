// Keys, typed text and pastes. They go to the focus.
import type { Field } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { InputOutcome, KeysSpec, TargetOrPoint } from "../../shared/runtime-protocol";
import { type CodeEditor, codeEditorOf, surfaceOf } from "../dom/code-editors";
import { editContextOf, fieldKindOf, isReadOnly, isTextControl } from "../dom/fields";
import { focusHolder, getsKeys, hasFocus } from "../dom/focus";
import { innermostFocus, is, isForeignFrame, isLive, windowOf } from "../dom/tree";
import { Visibility } from "../dom/visibility";
import { collectsKeys } from "../editors/incomplete";
import type { Page } from "../page";
import { fieldAt } from "../read/getters";
import { NotYet, nextTask, type TimeLimit, until } from "../until";
import {
  type Action,
  elementOf,
  focusElsewhere,
  focusOf,
  inPlace,
  namesElement,
  requireEnabled,
  requireVisible,
} from "./action";
import { armCodeEditor, checkCodeEditor } from "./code-editing";
import { Guard, type Hooks, type Ready } from "./guard";
import { reach } from "./reach";
import { moveCaret } from "./synthetic/caret";
import { moveFocus } from "./synthetic/focus";
import { offerShortcut } from "./synthetic/keyboard";
import { needsOneEdit } from "./synthetic/many-lines";
import { isCancelledByPage } from "./synthetic/own-defaults";
import { hasParagraphs } from "./synthetic/text-editing";
import { changedValue, renderingMs } from "./typing";

function takesText(element: Element): boolean {
  return fieldKindOf(element) !== undefined && !isReadOnly(element);
}

/** Only script can offer paragraphs to an editor that would throw away the browser's. */
function insertsByScript(element: Element, text: string): boolean {
  return needsOneEdit(element, text) || (text.includes("\n") && hasParagraphs(element));
}

export function keying(page: Page, target: TargetOrPoint, spec: KeysSpec): Action {
  const named = namesElement(target);
  const pasted =
    named && typeof spec.pastes === "object" && spec.pastes.mime === "text/plain" ? spec.pastes.text : undefined;
  const text = spec.writes ?? pasted;
  // Other keys go to a code editor as they are.
  const editorOf = (element: Element): CodeEditor | undefined =>
    text === undefined ? undefined : codeEditorOf(element);
  return {
    floats: !named,
    find: () => (named ? fieldAt(elementOf(page, target)) : focusOf(page, target)),
    check(element) {
      if (spec.copies && page.secrets.kindOf(element))
        throw new Refusal("secret_field", "Nothing can be copied or cut out of a secret field.");
      // The window hides a secret's text, and would hide what goes to the next field with it.
      if (spec.movesOn && page.secrets.kindOf(element))
        throw new Refusal("secret_field", "Text for a secret field cannot go on after a Tab or an Enter.", {
          hint: "Type each field's text with a command of its own.",
        });
      if (spec.writes && !takesText(element) && !isForeignFrame(element)) {
        throw new Refusal("element_not_editable", `The focus is on ${page.mention(element)}, which takes no text.`, {
          hint: "Use `abg focus` or `abg click` on a field first, or `abg key` for single keys.",
        });
      }
      if (spec.pastes && isReadOnly(element))
        throw new Refusal("element_not_editable", `${page.mention(element)} is read-only.`);
      if (named) requireVisible(element);
      if (named) requireEnabled(page, element);
      const editor = editorOf(element);
      if (editor) checkCodeEditor(page, editor);
    },
    reach: (element) => ({
      ...inPlace(element),
      ...(named && { point: reach(page, surfaceOf(element)).point }),
      ...(spec.first.action === "insert" && { byScript: insertsByScript(element, spec.first.text) }),
      ...(editorOf(element) && { field: "code", byScript: true }),
    }),
    async arm(ready, hooks) {
      const editor = editorOf(ready.element);
      if (editor && text !== undefined)
        return armCodeEditor(page, ready, hooks, editor, { text, at: named ? "end" : "selection" });
      if (named) await focusAtEnd(page, ready.element);
      if (!getsKeys()) throw focusElsewhere();
      return new KeyGuard(page, ready, hooks, spec, named ? focusHolder(ready.element) : ready.element);
    },
  };
}

/** A field that has the focus keeps its caret. */
async function focusAtEnd(page: Page, element: Element): Promise<void> {
  if (hasFocus(element)) return;
  moveFocus(focusHolder(element));
  if (!hasFocus(element))
    throw new NotYet(new Refusal("element_not_editable", `${page.mention(element)} does not take the focus.`));
  if (codeEditorOf(element)) return void (await offerShortcut("End"));
  if (isTextControl(element)) element.select();
  else if (fieldKindOf(element)) windowOf(element).getSelection()?.selectAllChildren(element);
  if (fieldKindOf(element)) moveCaret(element, { forward: true, unit: "documentboundary" }, false);
  await nextTask();
}

class KeyGuard extends Guard {
  readonly #spec: KeysSpec;
  readonly #events: Event[] = [];
  readonly #before: string | undefined;

  constructor(page: Page, ready: Ready, hooks: Hooks, spec: KeysSpec, focus: Element) {
    super(page, ready, hooks);
    if (!codeEditorOf(focus) && (spec.text ?? spec.pastes) !== undefined) this.watchEdits();
    this.#spec = spec;
    this.#before = (spec.writes || spec.pastes) && takesText(ready.element) ? this.#content() : undefined;
    const { action, key } = spec.first;
    // The user may be typing too.
    const isFirst = (event: Event): boolean =>
      action === "insert"
        ? event.type === "beforeinput"
        : event.type === action && (event as KeyboardEvent).key === key;
    this.listen(["keydown", "keypress", "beforeinput", "input", "paste", "keyup"], (event) => {
      const focused = innermostFocus(document);
      if (this.arrival === "unseen" && isFirst(event)) {
        this.decide(focused === focus && (focus !== ready.element || spec.pastes !== undefined || hooks.unchanged()));
      } else if (this.arrival === "landed" && spec.writes && event.type === "keydown" && !takesText(focused)) {
        this.failure ??= this.#focusMoved(focused);
      } else if (
        this.arrival === "landed" &&
        event.type === "keydown" &&
        spec.repeats &&
        /^(Enter| |Delete|Backspace)$/.test(key)
      ) {
        // These act on what has the focus, and the user was told of one element.
        if (focused !== focus || !(takesText(focused) || hooks.unchanged()))
          this.failure ??= new Refusal(
            "action_failed",
            "A press moved the focus or changed the element, so the rest were not made.",
            {
              hint: "Look at the page, and press once at a time.",
            },
          );
      }
      if (this.arrival === "missed" || this.failure) this.stop(event);
      else if (this.arrival === "landed") this.#events.push(event);
    });
  }

  override mayContinue(): boolean {
    const focused = innermostFocus(document);
    const { element } = this.ready;
    // Only this document's events are watched.
    const watched = isForeignFrame(element)
      ? focused === element
      : (this.#spec.repeats ? !isForeignFrame(focused) : takesText(focused)) &&
        focused.ownerDocument === element.ownerDocument;
    if (!watched && this.#spec.text !== undefined) this.failure ??= this.#focusMoved(focused);
    return super.mayContinue() && watched;
  }

  protected override mayPaste({ clipboardData }: ClipboardEvent): boolean {
    const { pastes } = this.#spec;
    if (!pastes || pastes === "anything") return pastes === "anything";
    // The browser tidies HTML on its way, and Windows changes line breaks.
    const held = clipboardData?.getData(pastes.mime).replaceAll("\r", "");
    if (pastes.mime === "text/html" ? held : held === pastes.text.replaceAll("\r", "")) return true;
    this.failure = new Refusal("target_changed", "The clipboard changed before the paste, so the paste was stopped.");
    return false;
  }

  protected verify({ deadline, signal }: TimeLimit): Partial<InputOutcome> | Promise<Partial<InputOutcome>> {
    const { writes, pastes, first } = this.#spec;
    const { element } = this.ready;
    const seen = (type: string): boolean => this.#events.some((event) => event.type === type);
    const onlyMoves = first.key === "Enter" || first.key === "Tab";
    if (!(pastes || (writes && !onlyMoves)) || !isLive(element)) return {};
    // Firefox lets letters into a number field, and then gives it no value.
    const junk = is(element, "input") && element.type === "number" && element.validity.badInput;
    if (junk && !/[\d.,e+-]/.test(this.#spec.text ?? "0")) throw this.#tookNoText();
    if (codeEditorOf(element)) return {};
    if (seen("input") && hasParagraphs(element) && this.#content() === this.#before)
      return { warning: "The editor got the text, but its content is as it was." };
    if (seen("input")) return { field: this.#shortfall() };
    if (editContextOf(element) && this.#content() !== this.#before) return {};
    // An editor or a terminal takes the event, and does the rest itself.
    if (this.#events.some(isCancelledByPage)) {
      const rendered = Math.min(deadline, performance.now() + renderingMs);
      return until(() => this.#takenOver(), { deadline: rendered, signal });
    }
    if (pastes && seen("paste") && !takesText(element))
      return {
        warning: "The page got the paste event, but the focus is not in a field, so the browser inserted nothing.",
      };
    throw this.#tookNoText();
  }

  /** What a field holds, if that is not all of the text. Text may go on into another field, as a code's digits do. */
  #shortfall(): Field | undefined {
    const { pastes, text = typeof pastes === "object" && pastes.mime === "text/plain" ? pastes.text : "" } = this.#spec;
    const { element } = this.ready;
    const bare = (value: string): string => value.replace(/\s/g, "");
    const whole = !isTextControl(element) || !hasFocus(element) || bare(element.value).includes(bare(text));
    return whole || collectsKeys(element) || fieldKindOf(element) === "picker"
      ? undefined
      : changedValue(this.page, element);
  }

  #takenOver(): Partial<InputOutcome> {
    const { element } = this.ready;
    if (this.#before === undefined || !isLive(element) || this.#content() !== this.#before) return {};
    // A field that no one sees only collects the keys, for a terminal or a canvas.
    const visibility = new Visibility();
    if (!isTextControl(element) && visibility.seesBox(visibility.look(element))) throw new NotYet(this.#tookNoText());
    return { warning: "The page kept the text from the field. It may have used it, or refused it." };
  }

  #content(): string {
    const { element } = this.ready;
    return isTextControl(element) ? element.value : (editContextOf(element)?.text ?? element.innerHTML);
  }

  #focusMoved(to: Element): Refusal {
    return new Refusal(
      "action_failed",
      `The focus moved to ${this.page.mention(to)}, which takes no text, so the rest was not typed.`,
      this.#spec.text === undefined ? {} : { hint: "What had been typed was taken back." },
    );
  }

  #tookNoText(): Refusal {
    return new Refusal("action_failed", `${this.page.mention(this.ready.element)} got the keys, but took no text.`);
  }
}
