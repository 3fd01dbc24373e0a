import Quill from "quill";
import css from "quill/dist/quill.core.css";

document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
const quill = new Quill("main", { modules: { history: { userOnly: true } } });
quill.setText("old\ncontent");

// Quill's document always ends in a line break.
window.model = () => quill.getText().slice(0, -1);
