// Copy and paste events that carry their own data. The user's clipboard has no part in them.
import { windowOf } from "../../dom/tree";
import { bubbling, dispatch } from "./events";

function clipboardEvent(target: Element, type: "copy" | "paste"): { event: Event; data: DataTransfer } {
  const view = windowOf(target);
  const event = new view.ClipboardEvent(type, { ...bubbling, clipboardData: new view.DataTransfer() });
  // Firefox gives the event a DataTransfer of its own.
  return { event, data: event.clipboardData as DataTransfer };
}

/** What the page would put on the clipboard. */
export function copyEvent(target: Element): DataTransfer {
  const { event, data } = clipboardEvent(target, "copy");
  dispatch(target, event);
  return data;
}

/** Offers the page content, by MIME type. The browser inserts none of it. */
export function pasteEvent(target: Element, content: Record<string, string>): void {
  const { event, data } = clipboardEvent(target, "paste");
  // Firefox hides from the page what a content script sets, but not what the page's own function does.
  for (const [type, text] of Object.entries(content)) (data.wrappedJSObject ?? data).setData(type, text);
  dispatch(target, event);
}
