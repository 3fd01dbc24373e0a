import { BlockCanvas, BlockEditorProvider } from "@wordpress/block-editor";
import contentCss from "@wordpress/block-editor/build-style/content.css";
import editorCss from "@wordpress/block-editor/build-style/style.css";
import { init as registerParagraph } from "@wordpress/block-library/build-module/paragraph/index.mjs";
import { createBlock, setDefaultBlockName } from "@wordpress/blocks";
import componentsCss from "@wordpress/components/build-style/style.css";
import { useState } from "react";
import { createRoot } from "react-dom/client";

document.head.append(Object.assign(document.createElement("style"), { textContent: componentsCss + editorCss }));
registerParagraph();
setDefaultBlockName("core/paragraph");
const post = ["first", "old<br>content", "third"].map((content) => createBlock("core/paragraph", { content }));

function Editor() {
  const [blocks, setBlocks] = useState(post);
  const textOf = ({ attributes: { content } }) =>
    new DOMParser().parseFromString(`<pre>\n${String(content).replaceAll("<br>", "\n")}`, "text/html").body.textContent;
  window.blocks = () => blocks.map(textOf);
  window.model = () => window.blocks()[1];
  return (
    <BlockEditorProvider value={blocks} onInput={setBlocks} onChange={setBlocks}>
      <BlockCanvas height="400px" styles={[{ css: contentCss }]} />
    </BlockEditorProvider>
  );
}

createRoot(document.querySelector("main")).render(<Editor />);
