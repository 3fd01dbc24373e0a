export const longestMessage = 8000;

/** A slice would keep the whole string alive, so the part is copied. */
export function cut(text: string, most: number): string {
  return text.length > most ? `${structuredClone(text.slice(0, most))}…` : text;
}
