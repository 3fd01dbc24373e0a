import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets";
import "codemirror5/mode/javascript/javascript";
import css from "codemirror5/lib/codemirror.css";

document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
const editor = CodeMirror(document.querySelector("main"), {
  value: "old\ncontent",
  autoCloseBrackets: true,
  lineNumbers: true,
});

window.model = () => editor.getValue();
window.place = (line) => {
  editor.setSelection({ line: line - 1, ch: 1 }, { line: line - 1, ch: 3 });
  editor.scrollTo(0, line * 10);
};
window.where = () => [
  editor.indexFromPos(editor.getCursor("anchor")),
  editor.indexFromPos(editor.getCursor("head")),
  editor.getScrollInfo().top,
];
window.lock = () => editor.on("beforeChange", (_editor, change) => change.cancel());
