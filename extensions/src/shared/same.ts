/** Whether two values are the same in every detail, whatever the order of their keys. An empty one is as good as none. */
export function same(a: unknown, b: unknown): boolean {
  const plain = (_key: string, value: unknown): unknown => {
    if (value === "" || (Array.isArray(value) && value.length === 0)) return undefined;
    if (!value || typeof value !== "object" || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([x], [y]) => (x < y ? -1 : 1)));
  };
  return JSON.stringify(a, plain) === JSON.stringify(b, plain);
}
