import type { VNode } from "preact";
import { find } from "../common/dom";
import { foreignLine, foreignLines } from "../common/foreign-text";
import { language, type MessageKey, message } from "../common/i18n";
import type { Payload } from "./description";
import { hintWhileMoreBelow } from "./scroll-hint";

const mostDots = 24;

export function renderPayload(payload: Payload): VNode {
  if (payload.kind === "secret") {
    return (
      <figure class="payload">
        {caption(payload.label, characterCount(payload.length))}
        <div class="payload-box secret">
          <span class="dots" aria-hidden="true">
            {"•".repeat(Math.min(payload.length, mostDots))}
          </span>{" "}
          <span class="quiet">{message("secretHidden")}</span>
        </div>
      </figure>
    );
  }
  if (payload.kind === "list") {
    return (
      <figure class="payload">
        {caption(payload.label, formatCount(payload.items.length))}
        <ul class="payload-box items">
          {payload.items.map((item) => (
            <li>{foreignLine(item)}</li>
          ))}
        </ul>
      </figure>
    );
  }
  return (
    <figure class="payload scrolls">
      {caption(payload.label, sizeOf(payload.text))}
      <div class="payload-box" ref={hintInBox}>
        <pre class={payload.kind} role="region" aria-label={message(payload.label)}>
          {foreignLines(payload.text)}
        </pre>
        <p class="more">{message("moreBelow")}</p>
      </div>
    </figure>
  );
}

function hintInBox(box: HTMLElement | null): void {
  if (box) hintWhileMoreBelow(find("pre", box), find(".more", box));
}

function caption(label: MessageKey, size: string): VNode {
  return (
    <figcaption>
      <span>{message(label)}</span> <span class="size">{size}</span>
    </figcaption>
  );
}

function sizeOf(text: string): string {
  const characters = characterCount([...text].length);
  const lines = text.split("\n");
  if (lines.length === 1) return characters;
  // Blank lines can make a text look finished before it is.
  const blank = lines.filter((line) => !line.trim()).length;
  const lineCount = blank
    ? message("countLinesWithBlank", formatCount(lines.length), formatCount(blank))
    : message("countLines", formatCount(lines.length));
  return `${lineCount} · ${characters}`;
}

function characterCount(count: number): string {
  return count === 1 ? message("countOneCharacter") : message("countCharacters", formatCount(count));
}

function formatCount(count: number): string {
  return count.toLocaleString(language());
}
