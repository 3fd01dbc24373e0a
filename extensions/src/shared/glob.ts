/** A star matches any run of characters. A regular expression could take exponential time over many of them. */
export function matchesGlob(glob: string, text: string): boolean {
  const [first = "", ...middle] = glob.split("*");
  const last = middle.pop();
  if (last === undefined || !text.startsWith(first)) return text === glob;
  let from = first.length;
  for (const part of middle) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.slice(from).endsWith(last);
}
