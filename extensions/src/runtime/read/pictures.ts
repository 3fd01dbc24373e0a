// What a read says of things that are drawn and not written.

import type { Appearance } from "../dom/appearance";
import { codeEditorAround } from "../dom/code-editors";
import { allMatching, is } from "../dom/tree";

const pictureLike = ":is(svg, i, span, div):not([role]), [role=img]";
/** Anything smaller is an ornament. */
const smallestPicturePx = 32;

/** The elements that have no text, and say in an attribute what they show. */
export function namedIcons(): Set<Element> {
  const isIcon = (element: Element): boolean =>
    element.localName === "svg"
      ? !element.querySelector("text, a, foreignObject")
      : element.childElementCount <= 1 &&
        !/[^\s\p{Co}]/u.test(element.textContent) &&
        !element.querySelector(":not(svg, svg *, i, span)");
  return new Set(
    [...allMatching("[title]", "[aria-label]", "svg:has(> title)")].filter(
      (each) => each.matches(pictureLike) && isIcon(each),
    ),
  );
}

/** A picture with no `alt` is content of unknown meaning. One with an empty `alt` is decoration. */
export function isUnnamedPicture(element: Element): boolean {
  return is(element, "img") && !element.hasAttribute("alt") && isLarge(element);
}

/** A code editor's canvases only repeat its text. */
export function isDrawing({ tag, element }: Appearance): boolean {
  return tag === "canvas" && isLarge(element) && !codeEditorAround(element);
}

function isLarge(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) >= smallestPicturePx;
}

/** A sign beside a heading that links to that heading. */
export function isPermalink(element: Element): boolean {
  return element.matches('a[href^="#"]:not([href="#"])') && /^[¶#§]?$/.test(element.textContent.trim());
}
