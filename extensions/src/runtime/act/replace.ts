import purify from "dompurify";
import { Refusal } from "../../shared/refusal";
import { isWholePage } from "../dom/tree";
import type { Change } from "./change";

const rules = {
  IN_PLACE: true,
  // Making a policy would be reported to a site whose CSP allows none.
  TRUSTED_TYPES_POLICY: null,
  FORBID_TAGS: ["style", "link", "template"],
  FORBID_ATTR: ["action", "formaction", "form", "method", "target"],
};

export const replaceHtml: Change = {
  check(_page, element) {
    if (isWholePage(element) || element.localName === "head")
      throw new Refusal("invalid_argument", "The page as a whole cannot be replaced.", {
        hint: "Name an element inside the body.",
      });
  },
  apply(_page, element, { value = "" }) {
    // A template parses table rows too, and loads and runs nothing.
    const template = document.createElement("template");
    template.innerHTML = value;
    const holder = template.content.ownerDocument.createElement("div");
    holder.append(template.content);
    purify.sanitize(holder, rules);
    const { length } = purify.removed;
    element.replaceWith(...holder.childNodes);
    return () =>
      length > 0
        ? { warning: `${length} scripts, handlers, frames, style sheets or form targets were taken out.` }
        : {};
  },
};
