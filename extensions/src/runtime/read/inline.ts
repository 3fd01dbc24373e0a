import { releaseSpaces } from "./spacing";

export type Mark =
  | { kind: "strong" | "emphasis" | "struck" | "code" | "hover" }
  | { kind: "button"; words: string }
  | { kind: "link"; href: string };

const fences = { strong: "**", emphasis: "*", struck: "~~" };

/** White space to collapse, or a character to escape. */
const needsCare = /[^\S ]| {2}|[[\]\\]|^\(/;

/** One paragraph of Markdown as it is being read. A mark that spans paragraphs is closed and opened again in each. */
export class Inline {
  #pieces: string[] = [];
  #written = 0;
  readonly #open: { mark: Mark; start: number }[] = [];

  static image(alt: string, source: string): string {
    return `![${escapeBrackets(alt)}](${address(source)})`;
  }

  get isEmpty(): boolean {
    return this.#pieces.length === 0;
  }

  get atLineStart(): boolean {
    return this.#pieces.at(-1)?.endsWith("\n") ?? true;
  }

  /** The page's text, which must not turn into a link or break out of one. */
  text(raw: string, keepBreaks: boolean): void {
    const plain = !needsCare.test(raw);
    const text = plain ? raw : raw.replace(keepBreaks ? /[^\S\n]+/g : /\s+/g, " ");
    if (plain || this.#inside("code")) this.markup(text);
    else if (this.#inside("link")) this.markup(escapeBrackets(text));
    else this.markup((text.startsWith("(") && this.#pieces.at(-1)?.endsWith("]") ? "\\" : "") + withoutLinks(text));
  }

  markup(piece: string): void {
    if (piece !== "" && piece !== " ") this.#written++;
    if (piece !== "" && (piece !== " " || this.#pieces.length > 0)) this.#pieces.push(piece);
  }

  /** Returns the function that closes the mark. A mark around nothing, such as an icon, gets `nameIfEmpty`. */
  open(mark: Mark, nameIfEmpty?: () => string): (() => void) | undefined {
    if (this.#inside(mark.kind) || this.#inside("code")) return undefined;
    const entry = { mark, start: this.#pieces.length };
    const written = this.#written;
    this.#open.push(entry);
    return () => {
      if (nameIfEmpty && this.#written === written) this.text(nameIfEmpty(), false);
      this.#open.pop();
      this.#wrap(entry.mark, entry.start);
    };
  }

  take(): string {
    if (this.isEmpty) return "";
    for (const entry of this.#open.toReversed()) {
      this.#wrap(entry.mark, entry.start);
      entry.start = 0;
    }
    const text = this.#pieces.join("");
    this.#pieces = [];
    return releaseSpaces(
      text
        .replace(/ {2,}/g, " ")
        .replace(/ ?\n ?/g, "\n")
        .trim(),
    );
  }

  #inside(kind: Mark["kind"]): boolean {
    return this.#open.some((entry) => entry.mark.kind === kind);
  }

  #wrap(mark: Mark, start: number): void {
    const whole = this.#pieces.splice(start).join("");
    const text = whole.trim();
    if (releaseSpaces(text) === "") this.markup(whole);
    else this.markup((/^\s/.test(whole) ? " " : "") + marked(mark, text) + (/\s/.test(whole.at(-1) ?? "") ? " " : ""));
  }
}

function marked(mark: Mark, text: string): string {
  if (mark.kind === "hover") return `[on hover: ${text}]`;
  if (mark.kind === "link") return `[${text.replaceAll("\n", " ")}](${address(mark.href)})`;
  if (mark.kind === "button") return ` [${mark.words}: ${text}] `;
  if (mark.kind !== "code") return fences[mark.kind] + text + fences[mark.kind];
  const fence = backticksAround(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

/** A fence that the text cannot close. */
export function backticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

/** The parenthesis is what is escaped, since the text could put a backslash of its own before the bracket's. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\\(");
}

function escapeBrackets(text: string): string {
  return text.replace(/[[\]\\]/g, "\\$&");
}

function address(url: string): string {
  return url.replaceAll("(", "%28").replaceAll(")", "%29").replaceAll(" ", "%20");
}
