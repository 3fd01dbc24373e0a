import { Refusal } from "../../shared/refusal";
import { isWholePage } from "../dom/tree";
import type { Change } from "./change";
import { cleanHtml } from "./clean-html";

export const replaceHtml: Change = {
  check(_page, element, { value = "" }) {
    if (isWholePage(element) || element.localName === "head")
      throw new Refusal("invalid_argument", "The page as a whole cannot be replaced.", {
        hint: "Name an element inside the body.",
      });
    cleanHtml(value, element);
  },
  apply(_page, element, { value = "" }) {
    const { nodes, removed } = cleanHtml(value, element);
    element.replaceWith(...nodes);
    return () =>
      removed > 0 ? { warning: `${removed} scripts, handlers, frames or style sheets were taken out.` } : {};
  },
};
