import { permissionFor } from "../../shared/traits";
import type { ShareView } from "../../shared/ui-protocol";
import { onSwitch } from "../common/controls";
import { create, find } from "../common/dom";
import { foreignOrigin } from "../common/foreign-text";
import type { Send } from "./section";

/** A switch for each other origin that has a frame in the tab. Returns the function that renders them. */
export function frameRows(section: HTMLElement, tabId: number, send: Send): (frames: ShareView["frames"]) => void {
  const rows = new Map<string, HTMLElement>();
  const createRow = (origin: string): HTMLElement => {
    const input = Object.assign(create("input", "frame-origin"), { type: "checkbox", role: "switch" });
    onSwitch(input, (allowed) => {
      const choose = (on: boolean): void => send({ type: "frameOrigin", tabId, origin, allowed: on });
      choose(allowed);
      if (allowed) void chrome.permissions.request(permissionFor(origin)).then((granted) => granted || choose(false));
    });
    return section.appendChild(create("label", "", input, " ", foreignOrigin(origin)));
  };
  return (frames) => {
    section.hidden = frames.length === 0;
    for (const [origin, row] of rows)
      if (!frames.some((frame) => frame.origin === origin) && rows.delete(origin)) row.remove();
    for (const { origin, allowed } of frames) {
      const row = rows.get(origin) ?? createRow(origin);
      rows.set(origin, row);
      find<HTMLInputElement>("input", row).checked = allowed;
    }
  };
}
