import type { Property } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { codeEditorOf } from "../dom/code-editors";
import { editContextOf, isEditable } from "../dom/fields";
import { is } from "../dom/tree";
import type { Page } from "../page";
import { readSeen, viewOf } from "../read/seen";
import { TextReader } from "../read/text";
import { needWholeText } from "./incomplete";
import { modelOf } from "./model";

type Value = Property & { value: string };

const formatting = "a[href], img[src], video, table, li, blockquote, h1, h2, h3, h4, h5, h6, b, strong, i, em";
const plainTextOnly =
  "The value leaves out formatting, links and pictures, and writing it back would remove them. Fill only a paragraph that has none, or use `abg paste-rich`.";

/** All of a field's value, or a failure. It may borrow the focus or scroll, and calls `mayDisturb` before it does. */
export async function wholeValue(page: Page, field: Element, mayDisturb: () => void): Promise<Value> {
  const editor = codeEditorOf(field);
  if (!editor) {
    await needWholeText(field, mayDisturb);
    const formatted = isEditable(field) && field.querySelector(formatting) !== null;
    return { ...drawnValue(page, field), warning: formatted ? plainTextOnly : undefined };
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
  const reader = new TextReader(1, true);
  const hiddenOmitted = readSeen(field, viewOf(page), reader) || undefined;
  // Editors keep spaces from collapsing by making some of them non-breaking.
  return { value: reader.result.replaceAll("\u00a0", " ").replaceAll("\ufeff", ""), hiddenOmitted };
}
