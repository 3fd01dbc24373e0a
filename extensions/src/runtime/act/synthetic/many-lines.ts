// Chrome and WebKit insert text line by line, and lay the field out after each: the time grows with the square of the
// lines. HTML goes in as one edit, which can be undone like any other.
import { traits } from "../../../shared/traits";
import { holdsBlocks, isEditable, withPlainBreaks } from "../../dom/fields";
import { is, windowOf } from "../../dom/tree";
import { intercepting } from "./events";

const mostLines = 40;
const wrapperMark = "data-inserted";

export function needsOneEdit(field: Element, text: string): boolean {
  const lines = text.split("\n", mostLines + 1).length;
  if (lines === 1 || !(is(field, "textarea") ? traits.insertsHtmlInTextarea : isEditable(field))) return false;
  return lines > mostLines || isOneBlock(field);
}

/** The browser would split such a field into paragraphs, which a block editor then joins with nothing between them. */
function isOneBlock(field: Element): boolean {
  if (!isEditable(field) || field.contentEditable === "plaintext-only" || holdsBlocks(field)) return false;
  return keepsSpaces(field) || field.matches("p, h1, h2, h3, h4, h5, h6");
}

function keepsSpaces(field: Element): boolean {
  return /^(preserve|break-spaces)$/.test(getComputedStyle(field).whiteSpaceCollapse);
}

/** `run` runs one of the browser's editing commands. */
export function insertInOneEdit(
  field: Element,
  text: string,
  run: (command: string, value?: string) => boolean,
): boolean {
  const insert = (lines: string): boolean => insertAsHtml(field, lines, (html) => run("insertHTML", html));
  if (traits.joinsInsertedParagraphs || !isEditable(field) || !holdsBlocks(field)) return insert(text);
  const [before, after] = [hasTextBeside(field, "start"), hasTextBeside(field, "end")];
  const [first = "", ...rest] = withPlainBreaks(text).split("\n");
  if (before && first !== "") run("insertText", first);
  return insert(before ? rest.join("\n") : text) && (!after || run("forwardDelete"));
}

/** Whether the paragraph goes on beyond that edge of the selection. */
function hasTextBeside(field: Element, edge: "start" | "end"): boolean {
  const selected = windowOf(field).getSelection()?.getRangeAt(0);
  if (!selected) return false;
  const [node, offset] = [selected[`${edge}Container`], selected[`${edge}Offset`]];
  let block = node.nodeType === Node.ELEMENT_NODE ? (node as Element) : node.parentElement;
  while (block && getComputedStyle(block).display === "inline") block = block.parentElement;
  if (!block || block === field) return false;
  const beside = field.ownerDocument.createRange();
  beside.selectNodeContents(block);
  if (edge === "start") beside.setEnd(node, offset);
  else beside.setStart(node, offset);
  return beside.toString() !== "";
}

function insertAsHtml(field: Element, text: string, insertHtml: (html: string) => boolean): boolean {
  const escaped = withPlainBreaks(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  if (is(field, "textarea")) {
    // The browser leaves the caret before a line break that ends the text.
    const after = field.value.length - field.selectionEnd;
    const placeCaret = (): void => field.setSelectionRange(field.value.length - after, field.value.length - after);
    // WebKit drops one line break from the end. Both drop this one, and keep the text's own.
    const html = `${escaped}<br class="Apple-interchange-newline">`;
    return intercepting(field.ownerDocument, "input", placeCaret, () => insertHtml(html));
  }
  const collapses = !keepsSpaces(field);
  const lines = escaped.split("\n").map((line) => (collapses ? line.replace(/^ | $| (?= )/g, "&nbsp;") : line));
  if (!holdsBlocks(field)) return insertHtml(lines.join(collapses ? "<br>" : "\n"));
  const tag = field.querySelector(":scope > div") && !field.querySelector(":scope > p") ? "div" : "p";
  const blocks = lines.map((line) => `<${tag}>${line || "<br>"}</${tag}>`).join("");
  // The field is laid out for each outermost element too. An editor expects its paragraphs to have nothing around them.
  if (tag === "div") return insertHtml(`<div>${blocks}</div>`);
  return intercepting(
    field.ownerDocument,
    "input",
    () => unwrap(field),
    () => insertHtml(`<div ${wrapperMark}>${blocks}</div>`),
  );
}

function unwrap(field: Element): void {
  const selection = windowOf(field).getSelection();
  const { focusNode = null, focusOffset = 0 } = selection ?? {};
  for (const wrapper of field.querySelectorAll(`[${wrapperMark}]`)) {
    const content = field.ownerDocument.createRange();
    content.selectNodeContents(wrapper);
    wrapper.replaceWith(content.extractContents());
  }
  if (focusNode?.isConnected) selection?.collapse(focusNode, focusOffset);
}
