import { isSpareInput, surfaceOf } from "../dom/code-editors";
import { boxOf } from "../dom/geometry";
import { isControl, marks, namedByContent, roleOf } from "../dom/roles";
import { allScopes, is, isElement, isText, shadowOf } from "../dom/tree";
import type { Appearance } from "../dom/visibility";
import { collapse, type Names } from "../names";
import type { Page } from "../page";
import { type State, stateInWords, stateOf } from "./controls";
import { partsOf } from "./parts";
import { isBlock, type Reader } from "./seen";

export interface OutlineNode {
  role: string;
  name: string;
  depth: number;
  operable: boolean;
  /** Missing for a run of text. */
  element?: Element;
  state?: State;
}

const structure = new Set(
  (
    "alert alertdialog article banner canvas cell columnheader complementary contentinfo dialog figure form grid " +
    "gridcell group heading iframe img list listitem log main menu menubar meter navigation progressbar radiogroup region " +
    "row rowheader search sectionfooter sectionheader status table tablist tabpanel toolbar tooltip tree treegrid"
  ).split(" "),
);
/** Without a name these say nothing that their content does not. */
const onlyWhenNamed = new Set(["region", "group", "img", "figure", "sectionheader", "sectionfooter"]);
/** These are worth a line even when empty: a cell keeps its column's place. */
const keptWhenEmpty = new Set(["cell", "gridcell", "columnheader", "iframe", "canvas", "progressbar", "meter"]);
const withState = new Set(["heading", "progressbar", "meter"]);
const wordTags = new Set(["span", "code", "em", "strong", "b", "i"]);
const deepestIndent = 20;
const longestRun = 5000;

interface Open {
  node?: OutlineNode;
  index: number;
  /** The text inside is already a name. */
  quiet: boolean;
  pointer: boolean;
}

/** Lists a page's controls, structure and text in reading order. */
export class OutlineReader implements Reader {
  readonly #nodes: OutlineNode[] = [];
  readonly #open: Open[] = [];
  readonly #page: Page;
  readonly #names: Names;
  readonly #interactiveOnly: boolean;
  readonly #marked = new Set(allScopes().flatMap((scope) => [...scope.querySelectorAll(marks)]));
  #depth = 0;
  #run = "";

  constructor(page: Page, names: Names, interactiveOnly: boolean) {
    this.#page = page;
    this.#names = names;
    this.#interactiveOnly = interactiveOnly;
  }

  get result(): OutlineNode[] {
    this.#endRun();
    return this.#nodes;
  }

  enter(element: Element, look: Appearance): boolean {
    const outer = this.#open.at(-1);
    const pointer = look.style.cursor === "pointer";
    // Most elements of a long page only style some words.
    if (
      outer?.pointer === pointer &&
      look.display === "inline" &&
      wordTags.has(look.tag) &&
      !this.#marked.has(element)
    ) {
      this.#open.push(outer.node ? { index: 0, quiet: outer.quiet, pointer } : outer);
      return true;
    }
    const role = roleOf(element);
    // The cursor is inherited, so only the outermost element that has it is the thing to click.
    const operable = isControl(element, role) || (pointer && !outer?.pointer && !this.#labelsSeenControl(element));
    const open: Open = { index: this.#nodes.length, quiet: outer?.quiet ?? false, pointer };
    if (operable || (structure.has(role) && !this.#interactiveOnly && !(open.quiet && role === "img"))) {
      this.#describe(open, element, look, role, operable);
    }
    if (open.node || isBlock(look) || is(element, "br")) this.#endRun();
    if (open.node) {
      open.index = this.#nodes.push(open.node) - 1;
      this.#depth++;
    } else if (is(element, "label")) {
      open.quiet ||= this.#labelsSeenControl(element) && !element.control?.matches("[aria-label], [aria-labelledby]");
    }
    this.#open.push(open);
    return true;
  }

  leave(element: Element, look: Appearance): void {
    const { node, index = 0 } = this.#open.pop() ?? {};
    if (node || isBlock(look)) this.#endRun();
    if (!node) return;
    this.#depth--;
    const inside = this.#nodes.length - index - 1;
    const last = this.#nodes.at(-1);
    if (node.operable || node.name) return;
    if (inside === 1 && last && !last.element) {
      node.name = last.name;
      this.#nodes.pop();
    } else if (inside === 0 && !(keptWhenEmpty.has(node.role) && this.#names.visibility.seesBox(look))) {
      this.#nodes.pop();
    } else if (inside === 1 && last && is(element, "li")) {
      this.#nodes.splice(index, 2, { ...last, depth: node.depth });
    }
  }

  text(text: string): void {
    if (!this.#interactiveOnly && !this.#open.at(-1)?.quiet) this.#run += text;
  }

  #describe(open: Open, element: Element, look: Appearance, role: string, operable: boolean): void {
    const byContent = namedByContent.has(role) || (operable && role === "generic");
    // A container's own box can be empty while its content shows, so only what is named is judged by its box.
    const { visibility } = this.#names;
    const seen = (): boolean =>
      role === "textbox"
        ? !isSpareInput(element) && visibility.seesBox(visibility.look(surfaceOf(element)), is(element, "input"))
        : visibility.seesBox(look, is(element, "input") || is(element, "select"));
    if ((operable || byContent) && !this.#opensWithSeenText(look) && !seen() && !this.#showsContent(element)) return;
    let name = this.#names.of(element, role, byContent);
    if (name && !operable && !byContent && !seen()) name = "";
    if (!name && !operable && onlyWhenNamed.has(role)) return;
    const state = operable || withState.has(role) ? stateOf(element, role, this.#page.secrets) : undefined;
    open.node = {
      role: operable && role === "generic" ? "clickable" : role,
      name,
      depth: this.#depth,
      operable,
      element,
      state,
    };
    open.quiet = byContent ? !name.endsWith("…") && (role !== "generic" || !this.#names.given(element)) : open.quiet;
  }

  /** That text has to be judged anyway, which saves asking the browser for the element's box. */
  #opensWithSeenText(look: Appearance): boolean {
    const { visibility } = this.#names;
    // A host's children are drawn in its slots, with another look than its own.
    while (!shadowOf(look.element, look.tag)) {
      const node = look.element.firstChild;
      if (node && isText(node)) return /\S/.test(node.data) && visibility.seesText(node, look);
      if (!node || !isElement(node) || !wordTags.has(node.localName)) break;
      look = visibility.lookInside(look, node, node.localName);
    }
    return false;
  }

  #showsContent(element: Element): boolean {
    const { visibility } = this.#names;
    return [...element.children].some((child) => visibility.seesBox(visibility.look(child)));
  }

  /** A label whose own control is hidden behind it is the thing to click. */
  #labelsSeenControl(element: Element): boolean {
    const { visibility } = this.#names;
    return (
      is(element, "label") && element.control !== null && visibility.seesBox(visibility.look(element.control), true)
    );
  }

  #endRun(): void {
    if (this.#run === "") return;
    const name = collapse(this.#run);
    this.#run = "";
    if (!name) return;
    for (const part of partsOf(name, longestRun, this.#page.secrets))
      this.#nodes.push({ role: "text", name: part, depth: this.#depth, operable: false });
  }
}

export function outlineInWords(nodes: OutlineNode[], { refs, secrets }: Page): string {
  const line = ({ role, name, depth, operable, element, state }: OutlineNode): string =>
    "  ".repeat(Math.min(depth, deepestIndent)) +
    role +
    (name && ` ${JSON.stringify(secrets.scrubber.text(name))}`) +
    (operable && element ? ` ${refs.of(element)}` : "") +
    (state ? stateInWords(state) : "");
  return nodes.map(line).join("\n");
}

export function outlineAsElements(nodes: OutlineNode[], { refs }: Page): object[] {
  return nodes.map(({ role, name, depth, element, state }) => ({
    ref: element && refs.of(element),
    role,
    name,
    ...state,
    depth,
    box: element && boxOf(element),
  }));
}
