import type { Page } from "../page";

export function attributeOf({ secrets }: Page, element: Element, name: string): string | null {
  const attribute = element.getAttributeNode(name);
  const isValue = name.toLowerCase() === "value" && secrets.kindOf(element) !== undefined;
  if (isValue || (attribute && secrets.leaks(element, attribute)))
    return secrets.valueInPassing(element as HTMLInputElement);
  return attribute?.value ?? null;
}
