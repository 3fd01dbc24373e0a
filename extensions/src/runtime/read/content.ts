import type { Content, ReadArgs, SnapshotArgs } from "../../generated/protocol";
import { Names } from "../names";
import type { Page } from "../page";
import { BlockReader } from "./blocks";
import { htmlOf } from "./html";
import { markdownOf } from "./markdown";
import { type OutlineNode, OutlineReader, outlineAsElements, outlineInWords } from "./outline";
import { itemsOf } from "./parts";
import { readSeen, viewOf } from "./seen";
import { SeenHtmlReader } from "./seen-html";
import { TextReader } from "./text";

export function content(root: Element, hiddenOmitted: number, body: Pick<Content, "text" | "items">): Content {
  const { URL: url, title, readyState } = root.ownerDocument;
  return { url, title, loading: readyState === "loading", hiddenOmitted, ...body };
}

export function read(page: Page, args: ReadArgs): Content {
  const root = page.one(args);
  const view = viewOf(page, args.includeHidden);
  if (args.format === "html") return content(root, 0, { text: htmlOf(root, page.secrets) });
  if (args.format === "text" || args.format === "seen-html") {
    const reader = args.format === "text" ? new TextReader() : new SeenHtmlReader(page.secrets);
    return content(root, readSeen(root, view, reader), { text: reader.result });
  }
  const reader = new BlockReader(view, new Names(page.secrets, view.visibility));
  const omitted = readSeen(root, view, reader);
  const blocks = reader.result;
  return content(
    root,
    omitted,
    args.format === "json"
      ? { items: blocks.flatMap((block) => itemsOf(block.content, page.secrets)) }
      : { text: markdownOf(blocks) },
  );
}

export function outlineOf(
  page: Page,
  root: Element,
  interactiveOnly: boolean,
): { nodes: OutlineNode[]; omitted: number } {
  const view = viewOf(page);
  const reader = new OutlineReader(page, new Names(page.secrets, view.visibility), interactiveOnly);
  const omitted = readSeen(root, view, reader);
  return { nodes: reader.result, omitted };
}

export function snapshot(page: Page, args: SnapshotArgs): Content {
  const root = page.one(args);
  const { nodes, omitted } = outlineOf(page, root, args.interactiveOnly);
  const items = args.compact ? undefined : outlineAsElements(nodes, page);
  return content(root, omitted, { items, text: outlineInWords(nodes, page) });
}
