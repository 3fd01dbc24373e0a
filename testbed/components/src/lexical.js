import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";

const root = document.querySelector("main");
root.contentEditable = "true";
const editor = createEditor({ namespace: "page", onError: reportError });
editor.setRootElement(root);
registerRichText(editor);
registerHistory(editor, createEmptyHistoryState(), 300);
const paragraph = (text) => $createParagraphNode().append($createTextNode(text));
editor.update(() => $getRoot().append(paragraph("old"), paragraph("content")), { discrete: true });

const lines = () => $getRoot().getChildren();
window.model = () => editor.read(() => lines().map((line) => line.getTextContent())).join("\n");
