import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-javascript";

const main = document.querySelector("main");
main.style.height = "400px";
const editor = ace.edit(main, { value: "old\ncontent", mode: "ace/mode/javascript", useWorker: false });

window.model = () => editor.getValue();
window.place = (line) => {
  editor.selection.setRange(new ace.Range(line - 1, 1, line - 1, 3));
  editor.session.setScrollTop(line * 10);
};
window.where = () => [editor.getSelectionRange().toString(), editor.session.getScrollTop()];
window.lock = () => editor.commands.on("exec", (event) => event.command.readOnly || event.preventDefault());
