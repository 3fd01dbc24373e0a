import { onPress } from "../common/controls";
import { keepTicking } from "../common/countdown";
import { find, setContent } from "../common/dom";
import type { Section } from "./section";
import { createShareRow, type ShareRow } from "./share-row";

export const sharesSection: Section = (send) => {
  const list = find("#shares");
  const rows = new Map<number, ShareRow>();

  onPress(find("#stop-all"), () => send({ type: "stopAll" }));
  keepTicking(() => {
    for (const row of rows.values()) row.tick();
  });

  return ({ shares }) => {
    const sharedIds = new Set(shares.map((share) => share.tabId));
    for (const [tabId, row] of rows) {
      if (sharedIds.has(tabId)) continue;
      row.element.remove();
      rows.delete(tabId);
    }
    shares.forEach((share, index) => {
      const row = rows.get(share.tabId) ?? createShareRow(share.tabId, send);
      rows.set(share.tabId, row);
      row.render(share);
      if (list.children[index] !== row.element) list.insertBefore(row.element, list.children[index] ?? null);
    });

    const none = shares.length === 0;
    setContent(find("#share-count"), none ? "" : String(shares.length));
    find("#no-shares").hidden = !none;
    find("#stop-all").hidden = none;
  };
};
