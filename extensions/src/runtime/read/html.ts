import { is, isElement, isText, overlayHosts, shadowOf } from "../dom/tree";
import type { Secrets } from "../secrets";

const voidTags = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const rawTextTags = new Set(["script", "style"]);

/** Like outerHTML, with shadow roots in their declarative form and no secret in any attribute or text. */
export function htmlOf(root: Element, secrets: Secrets): string {
  const parts: string[] = [];
  const pending: (Node | string)[] = [root];
  const queueChildren = (parent: Node): void => {
    for (let child = parent.lastChild; child; child = child.previousSibling) pending.push(child);
  };
  const escaped = (text: string): string =>
    secrets.scrubber.text(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") {
      parts.push(next);
    } else if (isText(next)) {
      parts.push(rawTextTags.has(next.parentElement?.localName ?? "") ? next.data : escaped(next.data));
    } else if (isElement(next) && !overlayHosts.has(next)) {
      parts.push(`<${next.localName}`);
      for (const attribute of next.attributes) {
        if (!secrets.leaks(next, attribute))
          parts.push(` ${attribute.name}="${escaped(attribute.value).replaceAll('"', "&quot;")}"`);
      }
      parts.push(">");
      if (voidTags.has(next.localName)) continue;
      pending.push(`</${next.localName}>`);
      if (!secrets.kindOf(next)) queueChildren(is(next, "template") ? (next.content ?? next) : next);
      const shadow = shadowOf(next);
      if (shadow) {
        pending.push("</template>");
        queueChildren(shadow);
        pending.push(`<template shadowrootmode="${shadow.mode}">`);
      }
    }
  }
  return parts.join("");
}
