import { type CaptureServices, captureInFront, captureMasked } from "../../src/background/inspect/capture";
import { DocumentGone } from "../../src/background/page/document";
import type { Job } from "../../src/background/tabs/job";
import type { Screenshot } from "../../src/generated/protocol";
import { messageOf, Refusal } from "../../src/shared/refusal";

/** The largest canvas that iOS draws on. */
const mostPixels = 8192 * 8192;

const behind = new Refusal("action_failed", "Safari captures only the tab in front.", {
  hint: "Run `abg raise` on the tab first.",
});

/** Safari captures only what is in view, so the region is scrolled past and pieced together. Gives base64. */
export async function capture(
  job: Job,
  { format, region, scale }: Screenshot,
  services: CaptureServices,
): Promise<string> {
  const [width, height] = [Math.round(region.width * scale), Math.round(region.height * scale)];
  if (width * height > mostPixels)
    throw new Refusal("too_large", `The image would have more than the ${mostPixels} pixels that iOS draws.`, {
      hint: "Use a smaller --scale, or capture it in regions.",
    });
  const { tabId } = job.share;
  const canvas = await captureMasked(job, services, false, async (document) => {
    if (!(await chrome.tabs.get(tabId)).active) throw behind;
    const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width, height);
    const first = await document.call("pan", {}, job);
    for (const y of stops(region.y, region.height, first.y, first.height, first.outer.height)) {
      for (const x of stops(region.x, region.width, first.x, first.width, first.outer.width)) {
        const view = x === undefined && y === undefined ? first : await document.call("pan", { x, y }, job);
        const part = await inView(tabId);
        const density = part.width / view.outer.width;
        // Scroll bars are left out where they would land in the middle of the picture.
        const [w, h] = [
          x === undefined ? view.outer.width : view.width,
          y === undefined ? view.outer.height : view.height,
        ];
        const [left, top] = [Math.round((view.x - region.x) * scale), Math.round((view.y - region.y) * scale)];
        context.imageSmoothingEnabled = scale < density;
        context.drawImage(part, 0, 0, w * density, h * density, left, top, Math.ceil(w * scale), Math.ceil(h * scale));
        part.close();
      }
    }
    return context.canvas;
  });
  const file = await canvas.convertToBlob({ type: format === "jpeg" ? "image/jpeg" : "image/png" });
  return (await file.bytes()).toBase64();
}

/** Where to scroll on one axis. A stretch that is in view needs no scrolling. */
function stops(
  start: number,
  length: number,
  viewStart: number,
  viewLength: number,
  withBar: number,
): (number | undefined)[] {
  if (start >= Math.floor(viewStart) && start + length <= Math.ceil(viewStart + withBar)) return [undefined];
  const step = Math.max(1, Math.floor(viewLength));
  return Array.from({ length: Math.ceil(length / step) }, (_, index) => start + index * step);
}

async function inView(tabId: number): Promise<ImageBitmap> {
  const address = await captureInFront(tabId, { format: "png" }, behind).catch((cause) => {
    if (cause instanceof Refusal || cause instanceof DocumentGone) throw cause;
    throw new Refusal("action_failed", `Safari could not capture the tab: ${messageOf(cause)}`);
  });
  return createImageBitmap(new Blob([Uint8Array.fromBase64(address.slice(address.indexOf(",") + 1))]));
}
