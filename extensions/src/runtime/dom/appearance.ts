import type { Colour } from "./colour";

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** How an element is drawn, with all that its ancestors do to it. */
export interface Appearance {
  style: CSSStyleDeclaration;
  display: string;
  /** It takes no part in the page, and neither does anything in it. */
  absent: boolean;
  /** It takes part, but nothing of it shows. */
  concealed: boolean;
  opacity: number;
  /** It can hold a document. */
  framing: boolean;
  /** Its place does not follow from its order in the document. */
  outOfFlow: boolean;
  /** It is a closed details element. */
  folded: boolean;
  /** It is hidden now, and judged as it would be with the pointer over it. Each says what hides it. */
  onHover: { undrawn: boolean; invisible: boolean } | undefined;
  struck: boolean;
  inMath: boolean;
  /** Where its content can be seen or scrolled to. */
  area: Area;
  /** The same, for a descendant that is positioned absolutely. Worked out only if there is one. */
  positionedArea?: Area;
  parent: Appearance | undefined;
  element: Element;
  tag: string;
  /** Worked out only for elements with text. */
  background?: Colour;
  onPicture?: boolean;
  ink?: "legible" | "none" | "camouflaged";
  seenText?: Text;
  whiteSpace?: string;
}

/** The least opacity that shows. */
export const faintest = 0.1;
export const smallestTextPx = 5;

export function isInvisible({ style, onHover }: Appearance): boolean {
  return style.visibility !== "visible" && !onHover?.invisible;
}
