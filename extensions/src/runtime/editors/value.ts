import type { Property } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { codeEditorOf } from "../dom/code-editors";
import { editContextOf, isEditable } from "../dom/fields";
import { is } from "../dom/tree";
import type { Page } from "../page";
import { readSeen, viewOf } from "../read/seen";
import { TextReader } from "../read/text";
import { requireWholeText } from "./incomplete";
import { modelOf } from "./model";

type Value = Property & { value: string };

const formatting = "a[href], img[src], video, table, li, blockquote, h1, h2, h3, h4, h5, h6, b, strong, i, em";
const plainTextOnly =
  "The value leaves out formatting, links and pictures, and writing it back would remove them. Fill only a paragraph that has none, or use `abg paste-rich`.";

/** All of a field's value, or a failure. It may borrow the focus or scroll, and calls `mayDisturb` before it does. */
export async function wholeValue(page: Page, field: Element, mayDisturb: () => void): Promise<Value> {
  const editor = codeEditorOf(field);
  if (!editor) {
    await requireWholeText(field, mayDisturb);
    const formatted = isEditable(field) && field.querySelector(formatting) !== null;
    const { value, hiddenOmitted } = drawnValue(page, field);
    if (hiddenOmitted && letters(textOf(page, field, true).value) !== letters(value))
      throw new Refusal(
        "text_incomplete",
        "Some of the field's text is hidden, and writing the rest back would delete it.",
        {
          hint: "`abg get text` gives what shows, and `abg read --include-hidden` all of it.",
        },
      );
    return { value, warning: formatted ? plainTextOnly : undefined };
  }
  mayDisturb();
  const { text, warning } = await modelOf(editor).read();
  return { value: text, warning };
}

/** The value, as far as the page holds it. */
export function drawnValue(page: Page, field: Element): Value {
  if (is(field, "input") || is(field, "textarea")) return { value: page.secrets.valueOf(field) };
  if (is(field, "select") || is(field, "option") || is(field, "button") || is(field, "output"))
    return { value: field.value };
  if (!isEditable(field) && !field.hasAttribute("contenteditable") && !editContextOf(field)) {
    throw new Refusal("element_not_editable", `${page.mention(field)} has no value.`, { hint: "Use `abg get text`." });
  }
  return textOf(page, field, false);
}

function textOf(page: Page, field: Element, includeHidden: boolean): Value {
  const reader = new TextReader(1, true);
  const hiddenOmitted = readSeen(field, viewOf(page, includeHidden), reader) || undefined;
  return { value: withPlainSpaces(reader.result.replaceAll("\ufeff", "")), hiddenOmitted };
}

/** Editors keep spaces from collapsing by making some non-breaking. One that stands alone in a line was meant. */
export function withPlainSpaces(text: string): string {
  return text.replace(/(?<!\S)\u00a0|\u00a0(?!\S)/g, " ");
}

/** Editors hold the caret with characters that have no width. */
function letters(text: string): string {
  return text.replace(/[\s\p{Cf}]/gu, "");
}
