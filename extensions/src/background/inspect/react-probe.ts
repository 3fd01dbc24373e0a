export interface ReactReport {
  available: boolean;
  reason?: string;
  markers?: string[];
  version?: string;
  components?: { name: string; depth: number; key?: string; props: [string, string][] }[];
  truncated?: boolean;
}

interface Fiber {
  type: unknown;
  tag: number;
  key: string | null;
  memoizedProps: object | null;
  child: Fiber | null;
  sibling: Fiber | null;
}

interface Hook {
  renderers?: Map<number, { version?: string }>;
  getFiberRoots?(renderer: number): Set<{ current: Fiber }>;
}

/** Runs in the page, so it can use nothing outside itself. It only reads, and its answer is the page's word. */
export function probeReact(maxNodes: number): ReactReport {
  const hook = Reflect.get(window, "__REACT_DEVTOOLS_GLOBAL_HOOK__") as Hook | undefined;
  const renderers = [...(hook?.renderers ?? [])];
  const roots = renderers.flatMap(([id]) => [...(hook?.getFiberRoots?.(id) ?? [])]);
  if (roots.length === 0) {
    const isRoot = (node: object): boolean => Object.keys(node).some((key) => /^_+react(Root)?Container/.test(key));
    const marked = [...document.querySelectorAll("*")]
      .slice(0, 5000)
      .filter((element) => isRoot(element) || element.matches("[data-reactroot], #__next"));
    return {
      available: false,
      reason: hook ? "No React tree is registered with the hook." : "The page has no hook of React's developer tools.",
      markers: [
        ...(isRoot(document) ? ["document"] : []),
        ...marked.slice(0, 20).map(({ localName, id }) => localName + (id && `#${id}`)),
      ],
    };
  }

  const nameOf = (type: unknown): string | undefined => {
    const { displayName, name, render, type: inner } = Object(type);
    return displayName || (typeof type === "function" ? name : nameOfWrapped(render ?? inner));
  };
  const nameOfWrapped = (inner: unknown): string | undefined => (inner ? nameOf(inner) : undefined);
  const show = (value: unknown): string => {
    if (typeof value === "function") return "[function]";
    if (Array.isArray(value)) return `[${value.length} items]`;
    return Object(value) === value ? "[object]" : String(value).slice(0, 200);
  };
  // React's tags for function, class, forwardRef and simple memo components.
  const componentTags = [0, 1, 2, 11, 15];
  const components: NonNullable<ReactReport["components"]> = [];
  const stack = roots.reverse().map(({ current }) => ({ fiber: current, depth: 0 }));
  for (let visited = 0; visited < 200_000; visited++) {
    const { fiber, depth = 0 } = stack.pop() ?? {};
    if (!fiber) return { available: true, version: renderers[0]?.[1].version, components };
    const counts = componentTags.includes(fiber.tag);
    if (counts && components.length === maxNodes) break;
    if (counts) {
      const props = Object.entries(Object.getOwnPropertyDescriptors(fiber.memoizedProps ?? {}))
        .filter(([name, { enumerable }]) => enumerable && name !== "children")
        .slice(0, 20)
        .map(([name, { value }]): [string, string] => [name.slice(0, 100), show(value)]);
      components.push({ name: show(nameOf(fiber.type) || "Anonymous"), depth, key: fiber.key?.slice(0, 200), props });
    }
    if (fiber.sibling) stack.push({ fiber: fiber.sibling, depth });
    if (fiber.child) stack.push({ fiber: fiber.child, depth: counts ? depth + 1 : depth });
  }
  return { available: true, version: renderers[0]?.[1].version, components, truncated: true };
}
