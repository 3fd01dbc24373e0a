// Rows are keyed by their place in the window, so scrolling gives the same elements to other items.
import "@lit-labs/virtualizer";
import { html } from "lit";

window.deleted = [];
const list = document.createElement("lit-virtualizer");
list.toggleAttribute("scroller");
list.style.height = "300px";
list.items = Array.from({ length: 5000 }, (_, i) => `Invoice ${i}`);
list.keyFunction = (_, index) => index % 100;
list.renderItem = (item) =>
  html`<div style="height: 40px"><span>${item}</span> <button @click=${() => window.deleted.push(item)}>Delete</button></div>`;
document.querySelector("main").append(list);
