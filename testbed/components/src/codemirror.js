import { basicSetup, EditorView } from "codemirror";

const view = new EditorView({ doc: "old\ncontent", extensions: basicSetup, parent: document.querySelector("main") });

window.model = () => view.state.doc.toString();
