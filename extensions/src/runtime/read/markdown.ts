import type { Block, BlockContent } from "./blocks";
import { backticksAround } from "./inline";

export function markdownOf(blocks: Block[]): string {
  let previous: Block | undefined;
  const parts = blocks.map((block) => {
    const tight = block.content.type === "listItem" && previous !== undefined && previous.indent !== "";
    const gap = !previous ? "" : tight ? "\n" : "\n\n";
    previous = block;
    const source = sourceOf(block.content);
    return gap + block.lead + (block.indent ? source.replaceAll("\n", `\n${block.indent}`) : source);
  });
  return parts.join("");
}

function sourceOf(content: BlockContent): string {
  switch (content.type) {
    case "heading":
      return `${"#".repeat(content.level)} ${content.text}`;
    case "code": {
      const fence = backticksAround(content.text, 3);
      return `${fence}${content.language}\n${content.text}\n${fence}`;
    }
    case "table":
      return tableInMarkdown(content.rows);
    case "rule":
      return "---";
    default:
      // The page's text stays text: it starts no heading, quotation or code block.
      return content.text.replace(/^(?=#{1,6} |>|```|~~~)/gm, "\\");
  }
}

function tableInMarkdown(rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  const [head = [], ...body] = rows;
  return [line(head), line(head.map(() => "---")), ...body.map(line)].join("\n");
}
