import { message } from "../../shared/messages";
import { button } from "./controls";
import { create, setContent } from "./elements";
import { mostNotes } from "./notes";
import type { Tool } from "./sketch";

export interface ToolbarActions {
  choose(tool: Tool): void;
  clear(): void;
  done(): void;
}

export class Toolbar {
  readonly element: HTMLElement;
  readonly #tools: Record<Tool, HTMLButtonElement>;
  readonly #clear: HTMLButtonElement;
  readonly #hint = create("p", "hint");

  constructor({ choose, clear, done }: ToolbarActions) {
    this.#tools = {
      area: button("area", "annotateArea", () => choose("area")),
      text: button("text", "annotateText", () => choose("text")),
    };
    this.#clear = button("clear", "annotateClear", clear);
    // It covers a part of the page that the user may want to point at.
    const move = button("move", "annotateMoveBar", () => this.element.classList.toggle("at-top"));
    Object.assign(move, { ariaLabel: move.textContent, title: move.textContent, textContent: "↕" });
    const tools = create("div", "tools", this.#tools.area, this.#tools.text);
    const buttons = create("div", "buttons", tools, move, this.#clear, button("done primary", "annotateDone", done));
    this.#hint.role = "status";
    this.element = create("div", "toolbar panel", buttons, this.#hint, create("p", "keys", message("annotateKeys")));
    Object.assign(this.element, { role: "group", ariaLabel: message("annotateTab") });
  }

  draw(tool: Tool, isEmpty: boolean, isFull: boolean): void {
    for (const [name, element] of Object.entries(this.#tools)) element.ariaPressed = String(name === tool);
    this.#clear.disabled = isEmpty;
    const hint = isFull ? "annotateFull" : tool === "area" ? "annotateAreaHint" : "annotateTextHint";
    setContent(this.#hint, message(hint, String(mostNotes)));
  }
}
