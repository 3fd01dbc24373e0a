import { Refusal } from "../../shared/refusal";
import { isTextControl } from "../dom/fields";
import { grey, paint } from "../paint";

/** Draws the element flat grey, with all that is in it. */
export function greyOut(element: Element): Animation {
  return paint(element, { filter: "contrast(0)", color: "transparent", textShadow: "none", backgroundColor: grey });
}

/** A page's `!important` beats an animation. */
export function showsThrough(element: Element): boolean {
  if (isTextControl(element) && (element.value === "" || element.type === "password")) return false;
  const { filter, backgroundColor, webkitTextFillColor } = getComputedStyle(element);
  const flat =
    filter === "contrast(0)" && (backgroundColor.startsWith("rgb(") || webkitTextFillColor === "rgba(0, 0, 0, 0)");
  return !flat && element.checkVisibility();
}

export function unmaskable(): Refusal {
  return new Refusal("secret_field", "The page's styles keep a secret from being masked.", {
    hint: "Ask the user to hide or clear it first.",
  });
}
