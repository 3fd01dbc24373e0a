import type { Frame, Point } from "../../generated/protocol";
import { abortable } from "../../shared/emitter";
import { Refusal } from "../../shared/refusal";
import { isAllowed } from "../tabs/frame-permissions";
import { enter, type FrameNode, frameTree } from "../tabs/frame-tree";
import { scrub } from "../tabs/redact";
import { opensAnyFrames, type Share, type Shares } from "../tabs/shares";
import type { TabEvents } from "../tabs/tab-events";
import { DocumentGone, PageDocument, type Wait } from "./document";
import type { Documents } from "./documents";
import { withEditorProbe } from "./editor-probe";

/** A runtime, and which of its frames is meant. */
export interface FrameRuntime {
  document: PageDocument;
  /** The runtime's name for the frame. It has none for its own. */
  frame?: string;
  /** Set if the runtime is not the top document's. */
  root?: FrameNode;
}

interface ForeignRuntime {
  share: Share;
  node: FrameNode;
  document: Promise<PageDocument>;
}

/** Its content is its parent's own, also where a sandbox gives it no origin. */
function isWrittenByParent({ url }: FrameNode): boolean {
  return url === "about:srcdoc";
}

async function enterIfAllowed(share: Share, node: FrameNode): ReturnType<typeof enter> {
  return isAllowed(share, node) ? enter(share, node, isWrittenByParent(node)) : undefined;
}

/** Names a tab's frames, and keeps a runtime in each one of another origin that the user has allowed. */
export class Frames {
  readonly #foreignRuntimes = new Map<string, ForeignRuntime>();

  constructor(
    private readonly shares: Shares,
    private readonly documents: Documents,
    events: TabEvents,
  ) {
    shares.changed.on(() => this.#dismiss());
    // As in the top document, the runtime has to be there early to see secret fields.
    events.on(({ type, tabId }) => {
      const share = shares.ofTab(tabId);
      if (share && type === "framesChanged") void this.foreignRuntimesOf(share);
    });
  }

  async list(share: Share): Promise<Frame[]> {
    const listed = (await frameTree(share)).filter(({ parent }) => parent && isAllowed(share, parent));
    const describe = async (node: FrameNode): Promise<Frame> => {
      const ref = this.#refOf(share, node);
      const parent = node.parent?.parent && this.#refOf(share, node.parent);
      const facts = await enterIfAllowed(share, node);
      // Where a closed frame has gone since it was embedded is its own business.
      const url = facts ? node.url : node.url.replace(/[?#].*|(?<=^data:).*/s, "");
      return { ref, parent, url, name: facts?.name || undefined, accessible: facts !== undefined };
    };
    return scrub(share, await Promise.all(listed.map(describe)));
  }

  /** Runs `use` in the frame that the ref names, or in the top document, and again if that document goes away first. */
  within<T>(
    share: Share,
    ref: string | undefined,
    wait: Wait,
    use: (runtime: FrameRuntime, wait: Wait) => Promise<T>,
  ): Promise<T> {
    return this.documents.withCurrent(share, wait, async (top, wait) => {
      const useIn = (runtime: FrameRuntime): Promise<T> =>
        withEditorProbe(share, runtime.document, wait.signal, () => use(runtime, wait));
      if (ref === undefined) return useIn({ document: top });
      const frameId = share.frameIds?.[Number(ref.slice(2)) - 1];
      const node = (await frameTree(share)).find((candidate) => candidate.frameId === frameId);
      if (!node)
        throw new Refusal("frame_not_accessible", "The page has no such frame.", { hint: "Run `abg frames`." });
      return useIn(await abortable(wait.signal, this.#runtime(share, top, node)));
    });
  }

  /** Turns points of a runtime's viewport into the tab's, or gives nothing where that cannot be done exactly. */
  async place(share: Share, { root }: FrameRuntime, points: Point[], wait: Wait): Promise<Point[] | undefined> {
    if (!root?.parent) return points;
    const { parent } = root;
    const index = (await enter(share, root))?.index ?? -1;
    return this.documents.withCurrent(share, wait, async (top, wait) => {
      const around = await this.#runtime(share, top, parent);
      const placed = await around.document.call("place", { frame: around.frame, index, points }, wait);
      return placed.points && this.place(share, around, placed.points, wait);
    });
  }

  /** The runtimes in the allowed frames of other origins. */
  async foreignRuntimesOf(share: Share): Promise<PageDocument[]> {
    if (!opensAnyFrames(share)) return [];
    const roots = (await frameTree(share)).filter(
      (node) => node.parent && node.root === node && isAllowed(share, node),
    );
    const connected = await Promise.all(roots.map((root) => this.#foreignRuntime(share, root).catch(() => [])));
    return connected.flat();
  }

  async #runtime(share: Share, top: PageDocument, node: FrameNode): Promise<FrameRuntime> {
    if (!node.parent) return { document: top };
    const facts = await enterIfAllowed(share, node);
    if (facts?.sandboxed) return { document: await this.#foreignRuntime(share, node, "null"), root: node };
    if (!facts) {
      if (!(await frameTree(share)).some(({ documentId }) => documentId === node.documentId)) throw new DocumentGone();
      if (node.origin !== share.origin && node.origin !== "null")
        throw new Refusal(
          "frame_not_accessible",
          `The frame is of another origin, ${node.origin}, which is closed to agents.`,
        );
      throw new Refusal("frame_not_accessible", "The frame is sandboxed, or holds no web page.", {
        hint: isWrittenByParent(node)
          ? "Chrome opens it only if it was loaded after the tab was shared. Reload the page, or take a screenshot."
          : "A screenshot shows it.",
      });
    }
    const { root } = node;
    const frame = node === root ? undefined : node.documentId;
    return root.parent ? { document: await this.#foreignRuntime(share, root), frame, root } : { document: top, frame };
  }

  #foreignRuntime(share: Share, node: FrameNode, origin = node.origin): Promise<PageDocument> {
    const { documentId } = node;
    const known = this.#foreignRuntimes.get(documentId);
    if (known) return known.document;
    const connect = async (): Promise<PageDocument> => {
      const target = { tabId: share.tabId, documentIds: [documentId] };
      await chrome.scripting.executeScript({ target, files: ["runtime.js"], injectImmediately: true }).catch(() => {
        this.#foreignRuntimes.delete(documentId);
        throw new DocumentGone();
      });
      const document = new PageDocument(this.shares, share, documentId, origin);
      document.gone.addEventListener("abort", () => this.#foreignRuntimes.delete(documentId));
      return document;
    };
    const foreignRuntime = { share, node, document: connect() };
    this.#foreignRuntimes.set(documentId, foreignRuntime);
    this.#dismiss();
    return foreignRuntime.document;
  }

  #dismiss(): void {
    for (const { share, node, document } of this.#foreignRuntimes.values()) {
      if (this.shares.ending(share).aborted || !isAllowed(share, node))
        document.then((foreignRuntime) => foreignRuntime.close(true)).catch(() => {});
    }
  }

  #refOf(share: Share, { frameId }: FrameNode): string {
    const known = share.frameIds ?? [];
    if (!known.includes(frameId)) this.shares.remember(share, { frameIds: [...known, frameId] });
    return `@f${(share.frameIds ?? []).indexOf(frameId) + 1}`;
  }
}
