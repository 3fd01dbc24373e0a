import { is, isElement, isText, overlayHosts, shadowOf } from "../dom/tree";
import type { Secrets } from "../secrets";

export const voidTags = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const rawTextTags = new Set(["script", "style"]);

/** Like outerHTML, with shadow roots in their declarative form and no secret in any attribute or text. */
export function htmlOf(root: Element, secrets: Secrets): string {
  const parts: string[] = [];
  const pending: (Node | string)[] = [root];
  const queueChildren = (parent: Node): void => {
    for (let child = parent.lastChild; child; child = child.previousSibling) pending.push(child);
  };
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") {
      parts.push(next);
    } else if (isText(next) || isCharacterData(next)) {
      const tag = next.parentElement?.localName ?? "";
      parts.push(
        rawTextTags.has(tag)
          ? next.data
          : escaped(isText(next) ? secrets.text.of(next) : (next as CDATASection).data, secrets),
      );
    } else if (isElement(next) && !overlayHosts.has(next)) {
      parts.push(openingTag(next, secrets));
      if (voidTags.has(next.localName) && !next.hasChildNodes()) continue;
      pending.push(`</${next.localName}>`);
      const holdsValue = secrets.kindOf(next) || (secrets.withholdsValues && is(next, "textarea"));
      if (!holdsValue) queueChildren(is(next, "template") ? (next.content ?? next) : next);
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

/** XML's CDATA is text too. */
function isCharacterData(node: Node): node is CDATASection {
  return node.nodeType === Node.CDATA_SECTION_NODE;
}

export function escaped(text: string, secrets: Secrets): string {
  return withEntities(secrets.scrubber.text(text));
}

function withEntities(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function openingTag(element: Element, secrets: Secrets): string {
  let tag = `<${element.localName}`;
  for (const attribute of element.attributes) {
    const value = secrets.attribute(element, attribute);
    if (value !== undefined) tag += ` ${attribute.name}="${withEntities(value).replaceAll('"', "&quot;")}"`;
  }
  return `${tag}>`;
}
