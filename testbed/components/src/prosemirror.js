import { baseKeymap } from "prosemirror-commands";
import { history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import css from "prosemirror-view/style/prosemirror.css";

document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
const paragraphs = ["old", "content"].map((text) => schema.node("paragraph", null, schema.text(text)));
const plugins = [history(), keymap({ "Mod-z": undo, "Mod-Shift-z": redo }), keymap(baseKeymap)];
const state = EditorState.create({ doc: schema.node("doc", null, paragraphs), plugins });
const view = new EditorView(document.querySelector("main"), { state });

window.model = () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n", "\n");
