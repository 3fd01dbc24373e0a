// Which of a tab's frames may show in a picture: those whose text an agent could read, and the page's own.
import type { FrameAccess } from "../../shared/masking-protocol";
import { enter, type FrameNode, frameTree } from "../tabs/frame-tree";
import type { Job } from "../tabs/job";
import type { PageDocument } from "./document";

export interface PictureFrames {
  accessOf(runtime: PageDocument): FrameAccess;
  /** The ids of the frames that are named as open. */
  named: number[];
  /** False if a frame that was not covered has gone to a closed origin meanwhile. */
  stillHolds(): Promise<boolean>;
}

/** A recording shows only the frames that are named, so for one they are named even while none is closed. */
export async function framesInPicture(
  { share, frameOrigins }: Job,
  runtimes: PageDocument[],
  recording = false,
): Promise<PictureFrames> {
  // A frame of another origin is open only with a runtime in it, which masks its secrets.
  const isClosed = (node: FrameNode): boolean => {
    if (!node.parent || node.root !== node) return false;
    if (node.origin === "null") return /extension:/.test(node.url);
    const screened = node.origin === share.origin || (frameOrigins?.includes(node.origin) ?? true);
    return !screened || !runtimes.some(({ id }) => id === node.documentId);
  };
  const tree = await frameTree(share);
  const closed = tree.filter(isClosed);
  const access = new Map<string, FrameAccess>();
  const named: number[] = [];
  for (const [root, inside] of Map.groupBy(tree.slice(1), ({ parent }) => parent?.root)) {
    if (!root || !(recording || inside.some(isClosed))) continue;
    const locate = async (node: FrameNode): Promise<FrameAccess["open"]> => {
      const { parent = root } = node;
      if (isClosed(node) || (parent !== root && !(await enter(share, parent)))) return [];
      const facts = await enter(share, node, true);
      // One that the runtime can look into needs no name, and is covered the moment it leaves its origin.
      if (!facts || (node.root === root && !facts.sandboxed)) return [];
      named.push(node.frameId);
      return [{ frame: parent === root ? undefined : parent.documentId, index: facts.index }];
    };
    const open = (await Promise.all(inside.map(locate))).flat();
    access.set(root.documentId, { closed: inside.filter(isClosed).map(({ origin }) => origin), open });
  }
  return {
    accessOf: ({ id }) => access.get(id) ?? { closed: [], open: [] },
    named,
    async stillHolds() {
      const covered = new Set(closed.map(({ frameId }) => frameId));
      const isCovered = ({ frameId, parent }: FrameNode): boolean =>
        covered.has(frameId) || (!!parent && isCovered(parent));
      return (await frameTree(share)).filter(isClosed).every(isCovered);
    },
  };
}
