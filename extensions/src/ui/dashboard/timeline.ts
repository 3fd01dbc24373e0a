import { onPress } from "../common/controls";
import { find, setContent } from "../common/dom";
import { message } from "../common/i18n";
import { listOf } from "./list";
import { showFailure, showNotice } from "./notice";
import type { AuditRow } from "./operations";
import { number } from "./parts";
import type { Section } from "./section";
import { timelineFilters } from "./timeline-filters";
import { timelineRow } from "./timeline-row";

const pageRows = 100;
/** The filters work on what has been fetched. "Search older rows" doubles that. */
const fetched = { first: 1000, most: 32_000 };

export const timelineSection: Section = {
  id: "timeline",
  topic: "audit",
  start(gateway, refresh) {
    const show = listOf(find("#audit-rows"), timelineRow);
    let rows: AuditRow[] = [];
    let [lines, shown] = [fetched.first, pageRows];
    const filter = timelineFilters(() => {
      shown = pageRows;
      render();
    });

    function render(): void {
      const matching = filter(rows);
      const whole = rows.length < lines;
      show(matching.slice(0, shown));
      const counts = [number(matching.length), number(rows.length)];
      setContent(
        find("#audit-count"),
        rows.length ? message(whole ? "auditCount" : "auditCountOfNewest", ...counts) : "",
      );
      find("#audit-table").hidden = matching.length === 0;
      find("#no-rows").hidden = rows.length > 0;
      find("#no-matches").hidden = rows.length === 0 || matching.length > 0;
      find("#more-rows").hidden = matching.length <= shown;
      find("#older-rows").hidden = matching.length > shown || whole || lines >= fetched.most;
      find("#oldest-rows").hidden = matching.length > shown || whole || lines < fetched.most;
    }

    onPress(find("#more-rows"), () => {
      shown += pageRows;
      render();
    });
    onPress(find("#older-rows"), () => {
      lines = Math.min(fetched.most, 2 * rows.length);
      shown += pageRows;
      refresh();
    });
    const verdict = find("#verdict");
    // A verdict is about the log as it was then.
    addEventListener("hashchange", () => verdict.replaceChildren());
    onPress(find("#verify"), () => {
      showNotice(verdict, "working", message("verifying"));
      gateway.ask("audit verify", {}).then(
        (result) => showNotice(verdict, "done", message("verified", number(result.rows))),
        (cause) => showFailure(verdict, cause),
      );
    });

    return async () => {
      rows = (await gateway.ask("audit", { lines })).reverse();
      render();
    };
  },
};
