import { frameMark } from "../../shared/runtime-protocol";
import { type Share, webOrigin } from "./shares";

export interface FrameNode {
  frameId: number;
  documentId: string;
  url: string;
  /** "null" for a frame that has none that could be allowed. */
  origin: string;
  parent?: FrameNode;
  /** The outermost frame around it with no other origin in between. One runtime, in the root, serves them all. */
  root: FrameNode;
}

/** The tab's frames, each after its parent. The first is the top document. */
export async function frameTree({ tabId }: Share): Promise<FrameNode[]> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
  const childrenOf = Map.groupBy(
    frames.filter((frame) => (frame.documentLifecycle ?? "active") === "active").sort((a, b) => a.frameId - b.frameId),
    (frame) => frame.parentFrameId,
  );
  const nodes: FrameNode[] = [];
  const add = (parent?: FrameNode): void => {
    for (const { frameId, documentId, url, errorOccurred } of childrenOf.get(parent?.frameId ?? -1) ?? []) {
      const own = url.startsWith("about:") ? parent?.origin : webOrigin(url.replace(/^blob:/, ""));
      const node = {
        frameId,
        documentId,
        url,
        parent,
        origin: (!(errorOccurred && parent) && own) || "null",
      } as FrameNode;
      node.root = parent?.origin === node.origin ? parent.root : node;
      nodes.push(node);
      add(node);
    }
  };
  add();
  return nodes;
}

export interface FrameFacts {
  name: string;
  /** Among its parent's frames, or -1 for one in a shadow root. */
  index: number;
  sandboxed: boolean;
}

/** Marks the frame's document for the runtime around it. It gives nothing for a frame that is sandboxed or out of reach. */
export async function enter(
  { tabId }: Share,
  { documentId, origin }: FrameNode,
  evenSandboxed = false,
): Promise<FrameFacts | undefined> {
  const func = (key: string, id: string, expected: string): FrameFacts | null => {
    Reflect.set(document, Symbol.for(key), id);
    const index = Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window);
    return !expected || window.origin === expected
      ? { name: window.name, index, sandboxed: window.origin === "null" }
      : null;
  };
  const target = { tabId, documentIds: [documentId] };
  const results = await chrome.scripting
    .executeScript({
      target,
      func,
      args: [frameMark, documentId, evenSandboxed ? "" : origin],
      injectImmediately: true,
    })
    .catch(() => []);
  return results[0]?.result ?? undefined;
}
