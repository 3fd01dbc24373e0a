// Turns what a page logs into a line of text. It runs no getter and no toString of the page's.

const mostProperties = 5;
const mostItems = 100;

export function lineOf([first, ...rest]: unknown[]): string {
  const head =
    typeof first === "string"
      ? first.replace(/%[sdifoOc]/g, (slot) => {
          if (rest.length === 0) return slot;
          const filling = describe(rest.shift());
          return slot === "%c" ? "" : filling;
        })
      : describe(first);
  return [head, ...rest.map(describe)].join(" ");
}

export function describe(value: unknown): string {
  if (typeof value === "function") return "ƒ";
  if (typeof value !== "object" || value === null) return String(value);
  try {
    // Through the browser's own view of the object, which a page cannot redefine.
    const plain = XPCNativeWrapper(value);
    const kind = kindOf(plain);
    if (/Error$|Exception$/.test(kind)) return `${(plain as Error).name}: ${(plain as Error).message}`;
    if (kind !== "Object" && kind !== "Array") return kind;
    const isArray = kind === "Array";
    const keys = Object.keys(plain);
    const most = isArray ? mostItems : mostProperties;
    const items = keys.slice(0, most).map((key) => (isArray ? "" : `${key}: `) + briefly(Reflect.get(plain, key)));
    const inside = [...items, ...(keys.length > most ? ["…"] : [])].join(", ");
    return isArray ? `[${inside}]` : `{${inside}}`;
  } catch {
    return "Object"; // It is another origin's, or a proxy that has been revoked.
  }
}

function briefly(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 2000));
  return typeof value === "object" && value !== null ? kindOf(value) : describe(value);
}

function kindOf(value: object): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

declare function XPCNativeWrapper(value: object): object;
