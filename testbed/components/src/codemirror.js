import { basicSetup, EditorView } from "codemirror";

let locked = false;
const view = new EditorView({
  doc: "old\ncontent",
  extensions: [basicSetup, EditorView.theme({ "&": { maxHeight: "400px" } })],
  parent: document.querySelector("main"),
  dispatchTransactions: (transactions) =>
    locked && transactions.some((each) => each.docChanged) ? undefined : view.update(transactions),
});

window.model = () => view.state.doc.toString();
window.place = (line) => {
  const { from } = view.state.doc.line(line);
  view.dispatch({ selection: { anchor: from + 1, head: from + 3 } });
  view.scrollDOM.scrollTop = line * 10;
};
window.where = () => [view.state.selection.toJSON(), view.scrollDOM.scrollTop];
window.lock = () => (locked = true);
