// A frame of another origin has a runtime of its own, which knows nothing of where the frame is on the page.
import type { Point } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { Placing } from "../../shared/runtime-protocol";
import { frameTransform } from "../dom/frame-geometry";
import { innermostAt, mapsExactly, outOfFrame, toViewport } from "../dom/geometry";
import type { Page } from "../page";
import { NotYet, nextFrame } from "../until";
import { scrollersAround } from "./reach";

export async function place(page: Page, { frame, index, points }: Placing): Promise<{ points?: Point[] }> {
  const root = page.documentOf({ frame });
  const view = root.defaultView?.[index];
  const holder = [...root.querySelectorAll<HTMLIFrameElement>("iframe, frame")].find(
    (each) => each.contentWindow === view,
  );
  if (!holder || !frameTransform(holder).exact || !mapsExactly(holder)) return {};
  const outside = (): Point[] => points.map((point) => toViewport(holder, outOfFrame(holder, point)));
  const obstacle = (): { cover?: Element } | undefined =>
    outside()
      .map((point) => ({ cover: innermostAt(document, point)?.element }))
      .find(({ cover }) => cover !== holder);
  const before = JSON.stringify(outside());
  if (obstacle()) holder.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  // A frame may be taller than the viewport.
  for (const scroller of scrollersAround(holder)) {
    if (obstacle()) scroller.scrollBy({ top: (outside()[0]?.y ?? 0) - innerHeight / 2, behavior: "instant" });
  }
  // The browser sends input to a frame by where it was last drawn, and the frame's own scrolling reaches us late.
  await nextFrame();
  await nextFrame();
  const blocked = obstacle();
  if (blocked) {
    const why = blocked.cover ? `is covered by ${page.mention(blocked.cover)}` : "cannot be scrolled into view";
    throw new NotYet(new Refusal("element_obscured", `The element's frame ${why}.`));
  }
  if (JSON.stringify(outside()) !== before)
    throw new NotYet(new Refusal("timeout", "The element's frame does not stop moving."));
  return { points: outside() };
}
