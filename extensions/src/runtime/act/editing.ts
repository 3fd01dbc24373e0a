// The changes that no pointer or key makes. The runtime makes them itself.
import type { Edit, EditAction } from "../../shared/input";
import { Refusal } from "../../shared/refusal";
import type { TargetOrPoint } from "../../shared/runtime-protocol";
import { codeEditorOf } from "../dom/code-editors";
import { fieldKindOf, isReadOnly, withPlainBreaks } from "../dom/fields";
import { innermostFocus, isFrame, isLive, isWholePage, windowOf, within } from "../dom/tree";
import { modelOf } from "../editors/model";
import type { Page } from "../page";
import { fieldAt } from "../read/getters";
import type { TimeLimit } from "../until";
import { type Action, elementOf, focusOf, inPlace, requireEnabled, requireVisible } from "./action";
import { attach } from "./attach";
import type { Change, ReadBack } from "./change";
import { choose } from "./choose";
import { commandCodeEditor } from "./code-editing";
import { Guard, type Hooks, type Ready } from "./guard";
import { reach } from "./reach";
import { replaceHtml } from "./replace";
import { selectText } from "./select-text";
import { moveFocus } from "./synthetic/focus";
import { selectAll } from "./synthetic/keyboard";
import { type EditCommand, edit } from "./synthetic/text-editing";
import { ScrollWatch } from "./wheeling";

const focus: Change = {
  onControl: true,
  check(page, element) {
    requireVisible(element);
    requireEnabled(page, element);
  },
  apply(page, element) {
    const took = moveFocus(element, {});
    return () => {
      if (within(element, innermostFocus(element.ownerDocument))) return {};
      const now = innermostFocus(document);
      const where = isWholePage(now) ? "and nothing has it now" : `to ${page.mention(now)}`;
      if (took) return { warning: `The element got the focus, but the page moved the focus on, ${where}.` };
      throw new Refusal("action_failed", `${page.mention(element)} does not take the focus.`);
    };
  },
};

const reveal: Change = {
  check: (_page, element) => requireVisible(element),
  apply(page, element) {
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return () => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const { innerWidth, innerHeight } = windowOf(element);
      if (!isLive(element) || (right > 0 && bottom > 0 && left < innerWidth && top < innerHeight)) return {};
      throw new Refusal("action_failed", `${page.mention(element)} cannot be scrolled into view.`);
    };
  },
};

function scrollerOf(element: Element): Element {
  const inner = isFrame(element) ? element.contentDocument : isWholePage(element) ? element.ownerDocument : null;
  return inner?.scrollingElement ?? element;
}

const scrollBy: Change = {
  check(page, element) {
    const scroller = scrollerOf(element);
    if (isWholePage(scroller)) return;
    requireVisible(element);
    if (/^(visible|clip)$/.test(getComputedStyle(scroller).overflow))
      throw new Refusal("action_failed", `${page.mention(element)} does not scroll.`, {
        hint: "Name the scrolling element around it, or use the wheel at a point.",
      });
  },
  apply(_page, element, { by }) {
    const watch = new ScrollWatch(scrollerOf(element));
    scrollerOf(element).scrollBy({ left: by?.x, top: by?.y, behavior: "instant" });
    return async () => ({ field: await watch.result() });
  },
};

const execCommand: Change = {
  check(page, element, { command }) {
    if (command !== "selectAll" && (!fieldKindOf(element) || isReadOnly(element)))
      throw new Refusal("element_not_editable", `The focus is on ${page.mention(element)}, which takes no text.`, {
        hint: "Use `abg focus` on a field first.",
      });
    const editor = codeEditorOf(element);
    if (editor) modelOf(editor);
  },
  apply(page, element, { command = "", value }) {
    const editor = codeEditorOf(element);
    if (editor) return commandCodeEditor(page, editor, command, withPlainBreaks(value ?? ""));
    const content = (): string => (element as HTMLInputElement).value ?? element.innerHTML;
    const before = content();
    // An editor with a model of its own is offered the command first. The browser's undo would garble its text.
    const ran =
      command === "selectAll"
        ? selectAll(element)
        : edit(element, command as EditCommand, value && withPlainBreaks(value));
    return async () => {
      if (!(await ran))
        throw new Refusal("action_failed", `The browser had nothing to ${command} in ${page.mention(element)}.`);
      return command === "selectAll" || content() !== before
        ? {}
        : { warning: "The command ran, but the content is as it was." };
    };
  },
};

/** A picker's value is set by filling, which has its own checks. */
function changeFor(action: EditAction): Change {
  const change = { focus, reveal, scrollBy, execCommand, choose, replaceHtml, attach, selectText, setValue: undefined }[
    action
  ];
  if (!change) throw new Refusal("invalid_argument", "There is no such edit.");
  return change;
}

export function editing(page: Page, target: TargetOrPoint, edit: Edit, staged: () => Blob[][]): Action {
  const change = changeFor(edit.action);
  const onFocus = edit.action === "execCommand";
  return {
    floats: onFocus,
    find() {
      const element = onFocus ? focusOf(page, target) : elementOf(page, target);
      return change.onControl ? fieldAt(element) : element;
    },
    check: (element) => change.check(page, element, edit),
    reach: (element) => ({
      ...inPlace(element),
      ...(change.uncovered?.(element) && { point: reach(page, element).point }),
    }),
    arm(ready, hooks) {
      const onTarget = (): boolean => hooks.unchanged() && (!onFocus || innermostFocus(document) === ready.element);
      return new EditGuard(page, ready, { ...hooks, unchanged: onTarget }, change, (element) =>
        change.apply(page, element, edit, staged()),
      );
    },
  };
}

class EditGuard extends Guard {
  readonly #change: Change;
  readonly #apply: (element: Element) => ReadBack;
  #readBack: ReadBack = () => ({});

  constructor(page: Page, ready: Ready, hooks: Hooks, change: Change, apply: (element: Element) => ReadBack) {
    super(page, ready, hooks);
    this.#change = change;
    this.#apply = apply;
  }

  override async sendInput(): Promise<void> {
    let { element } = this.ready;
    const onTarget = isLive(element) && this.hooks.unchanged();
    if (onTarget && this.#change.approach) element = await this.#change.approach(this.page, element, this.disarmed);
    this.decide(onTarget);
    if (this.arrival === "landed") this.#readBack = this.#apply(element);
  }

  protected override mayPaste(event: ClipboardEvent): boolean {
    return !event.isTrusted; // Our own, which brings a code editor its text.
  }

  protected verify(limit: TimeLimit): ReturnType<ReadBack> {
    return this.#readBack(limit);
  }
}
