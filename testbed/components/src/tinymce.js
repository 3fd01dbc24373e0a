import tinymce from "tinymce";
import "tinymce/icons/default";
import "tinymce/models/dom";
import "tinymce/themes/silver";
import "tinymce/skins/ui/oxide/skin.js";
import "tinymce/skins/ui/oxide/content.js";
import "tinymce/skins/content/default/content.js";

const main = document.querySelector("main");
main.innerHTML = "<textarea><p>old</p><p>content</p></textarea>";
tinymce.init({ target: main.firstChild, license_key: "gpl", promotion: false }).then(([editor]) => {
  // Its model is HTML, in which spaces that must not collapse are non-breaking.
  const paragraphs = () => [...new DOMParser().parseFromString(editor.getContent(), "text/html").body.children];
  const lineOf = ({ textContent }) => textContent.replace(/^\u00a0$/, "").replaceAll("\u00a0", " ");
  window.model = () => paragraphs().map(lineOf).join("\n");
});
