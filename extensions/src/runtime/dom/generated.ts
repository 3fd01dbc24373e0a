// The text of ::marker, ::before and ::after.

import type { Appearance } from "./appearance";
import { Counters, numeral, type Side } from "./counters";
import type { Visibility } from "./visibility";

export interface Generated {
  /** What a person sees. */
  shown: string;
  /** What it adds to a name: its alternative text, if it has one. */
  spoken: string;
  visible: boolean;
}

const quotes: Record<string, string> = { "open-quote": "“", "close-quote": "”" };
const token = /"((?:\\.|[^"\\])*)"|([\w-]+)\(((?:"(?:\\.|[^"\\])*"|[^)])*)\)|[\w-]+|\//gs;

/** Good for one pass, as its Visibility is. */
export class GeneratedText {
  readonly #visibility: Visibility;
  readonly #masked: (element: Element, attribute: Attr) => string | undefined;
  readonly #counters = new Counters((element) => this.#mayGenerate(element));

  /** `masked` gives an attribute's value as an agent may know it. */
  constructor(visibility: Visibility, masked: (element: Element, attribute: Attr) => string | undefined) {
    this.#masked = masked;
    this.#visibility = visibility;
  }

  of(look: Appearance, side: Side): Generated | undefined {
    const { element } = look;
    if (!this.#mayGenerate(element) || look.framing || /^(input|img|select|textarea|br|svg)$/.test(look.tag)) return;
    const style = getComputedStyle(element, side);
    const { content, display } = style;
    if (content === "none" || content === '""' || display === "none") return undefined;
    const halves = [""];
    for (const [word, text, call, given = ""] of content.matchAll(token)) {
      if (word === "/") halves.push("");
      else
        halves[halves.length - 1] += text ? unescaped(text) : (quotes[word] ?? this.#call(element, side, call, given));
    }
    // An icon font's glyphs say nothing.
    const [drawn = "", alternative] = halves.map((half) =>
      this.#withAttributesMasked(element, half).replace(/\p{Co}/gu, ""),
    );
    if (!drawn && !alternative) return undefined;
    const inLine = side !== "::marker" && (display === "inline" || display === "contents");
    const apart = (text: string): string => (inLine ? text : ` ${text} `);
    return {
      shown: apart(drawn.trim() ? drawn : (alternative ?? drawn)),
      spoken: alternative === undefined ? apart(drawn) : ` ${alternative} `,
      visible: this.#visibility.seesGenerated(look, style),
    };
  }

  /** Chrome has already put an attribute's value in the place of attr(). */
  #withAttributesMasked(element: Element, text: string): string {
    const quoted = [...element.attributes].filter(({ value }) => value !== "" && text.includes(value));
    return quoted.reduce((rest, each) => rest.replaceAll(each.value, () => this.#masked(element, each) ?? ""), text);
  }

  #mayGenerate(element: Element): boolean {
    return this.#visibility.rules?.mayGenerate(element) ?? true;
  }

  #call(element: Element, side: Side, call: string | undefined, given: string): string {
    const [name = "", second = "", third] = given.match(/"(?:\\.|[^"\\])*"|[^\s,]+/g) ?? [];
    if (call === "attr") return element.getAttribute(name) ?? "";
    if (call !== "counter" && call !== "counters") return "";
    const values = this.#counters.at(element, side, name);
    if (call === "counter") return numeral(values.at(-1) ?? 0, second);
    return values.map((value) => numeral(value, third)).join(unescaped(second.slice(1, -1)));
  }
}

function unescaped(text: string): string {
  return text.replace(/\\(?:([\da-f]{1,5}) ?|(.))/gis, (_, code, plain) =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : plain,
  );
}
