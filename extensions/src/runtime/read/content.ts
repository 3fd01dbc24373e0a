import type { Content, ReadArgs, SnapshotArgs } from "../../generated/protocol";
import { Sight } from "../dom/sight";
import { Names } from "../names";
import type { Page } from "../page";
import { BlockReader } from "./blocks";
import { htmlOf } from "./html";
import { markdownOf } from "./markdown";
import { OutlineReader, outlineAsElements, outlineInWords } from "./outline";
import { readSeen, type View } from "./seen";
import { TextReader } from "./text";

export function viewOf({ secrets }: Page, includeHidden = false): View {
  return { sight: new Sight(), secrets, includeHidden };
}

function content(hiddenOmitted: number, body: Pick<Content, "text" | "items">): Content {
  return {
    url: location.href,
    title: document.title,
    loading: document.readyState === "loading",
    hiddenOmitted,
    ...body,
  };
}

export function read(page: Page, args: ReadArgs): Content {
  const root = page.one(args);
  const view = viewOf(page, args.includeHidden);
  if (args.format === "html") return content(0, { text: htmlOf(root, page.secrets) });
  if (args.format === "text") {
    const reader = new TextReader();
    return content(readSeen(root, view, reader), { text: reader.result });
  }
  const reader = new BlockReader(view, new Names(page.secrets, view.sight));
  const omitted = readSeen(root, view, reader);
  const blocks = reader.result;
  return content(
    omitted,
    args.format === "json" ? { items: blocks.map((block) => block.content) } : { text: markdownOf(blocks) },
  );
}

export function snapshot(page: Page, args: SnapshotArgs): Content {
  const root = page.one(args);
  const view = viewOf(page);
  const reader = new OutlineReader(page, new Names(page.secrets, view.sight), args.interactiveOnly);
  const omitted = readSeen(root, view, reader);
  const nodes = reader.result;
  return content(
    omitted,
    args.compact ? { text: outlineInWords(nodes, page) } : { items: outlineAsElements(nodes, page) },
  );
}
