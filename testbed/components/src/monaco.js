// An element with data-monaco says which input to use, and whether the page has the `monaco` global. VS Code has none.
import * as monaco from "monaco-editor/editor/editor.api";
import "monaco-editor/features/register.all";

const main = document.querySelector("main");
const { input, global } = document.querySelector("[data-monaco]").dataset;
if (global) window.monaco = monaco;
// Its worker only computes suggestions and links.
window.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob([]))) };
monaco.languages.register({ id: "braces" });
monaco.languages.setLanguageConfiguration("braces", {
  brackets: ["{}", "()", "[]"].map((pair) => [...pair]),
  autoClosingPairs: ["{}", "()", "[]", '""'].map(([open, close]) => ({ open, close })),
});
main.style.height = "400px";
const editor = monaco.editor.create(main, {
  value: "old\ncontent",
  language: "braces",
  editContext: input === "context",
});

window.model = () => editor.getValue();
window.place = (line) => {
  editor.setSelection(new monaco.Selection(line, 2, line, 4));
  editor.setScrollTop(line * 10);
};
window.where = () => [editor.getSelections().join(), editor.getScrollTop()];
window.lock = () => editor.updateOptions({ readOnly: true });
