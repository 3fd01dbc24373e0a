import { language, type MessageKey, message } from "../../shared/messages";
import { type Content, setContent } from "./dom";

export { language, type MessageKey, message };

/** A message as nodes. The values never pass through the template, and `backticks` in it become code. */
export function phrase(key: MessageKey, ...values: Content[]): Content {
  const template = message(key, ...values.map((_, index) => `{${index}}`));
  return template.split(/(\{\d\}|`[^`]+`)/).map((part) => {
    if (/^\{\d\}$/.test(part)) return values[Number(part[1])];
    return part.startsWith("`") ? <code>{part.slice(1, -1)}</code> : part || null;
  });
}

/** Fills in every element of the page's HTML that names its text in `data-message`. */
export function localisePage(): void {
  document.documentElement.lang = language();
  for (const element of document.querySelectorAll<HTMLElement>("[data-message]"))
    setContent(element, phrase(element.dataset.message as MessageKey));
}
