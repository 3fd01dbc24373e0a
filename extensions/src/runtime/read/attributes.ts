import type { Page } from "../page";

export function attributeOf({ secrets }: Page, element: Element, name: string): string | null {
  const attribute = element.getAttributeNode(name);
  const isValue = name.toLowerCase() === "value" && secrets.kindOf(element) !== undefined;
  const shown = isValue ? undefined : attribute && secrets.attribute(element, attribute);
  return shown === undefined ? secrets.valueInPassing(element as HTMLInputElement) : shown;
}
