import { faultOf, linesOf } from "../../shared/domain-rules";
import type { PopupState } from "../../shared/ui-protocol";
import { onPress } from "../common/controls";
import { create, find, setContent } from "../common/dom";
import { foreignLine } from "../common/foreign-text";
import { message, phrase } from "../common/i18n";
import type { Section } from "./section";

/** Rules are typed, then previewed, and only then used. An edit goes back to the first step. */
export const domainRulesSection: Section = (send) => {
  const input = find<HTMLTextAreaElement>("#rules-text");
  let state: PopupState | undefined;

  function render(): void {
    if (!state) return;
    const { lines, active } = state.domainRules;
    const previewing =
      !active && lines.length > 0 && !lines.some(faultOf) && linesOf(input.value).join("\n") === lines.join("\n");
    find("#rules-check").hidden = active || previewing;
    find("#rules-preview").hidden = find("#rules-use").hidden = !previewing;
    find("#rules-stop").hidden = find("#rules-flag").hidden = !active;
    setContent(find("#rules-count"), message("rulesMatches", String(state.rulesPreview.length)));
    setContent(
      find("#rules-tabs"),
      ...state.rulesPreview.map((url) => create("li", "quiet one-line", foreignLine(url))),
    );
  }

  function showFault(line?: string): void {
    const fault = line === undefined ? undefined : faultOf(line);
    input.ariaInvalid = String(fault !== undefined);
    setContent(find("#rules-error"), line && fault ? phrase(fault, create("code", "", foreignLine(line))) : "");
  }

  input.addEventListener("input", () => {
    if (state?.domainRules.active) send({ type: "useRules", on: false });
    showFault();
    render();
  });
  onPress(find("#rules-check"), () => {
    const lines = linesOf(input.value);
    showFault(lines.find(faultOf));
    if (!lines.some(faultOf)) send({ type: "saveRules", lines });
  });
  onPress(find("#rules-use"), async () => {
    send({ type: "useRules", on: true });
    const granted = await chrome.permissions.request({ origins: ["<all_urls>"] }).catch(() => false);
    if (!granted) send({ type: "useRules", on: false });
  });
  onPress(find("#rules-stop"), () => send({ type: "useRules", on: false }));

  return (next) => {
    if (!state || state.cloud?.service?.isolated !== next.cloud?.service?.isolated) {
      input.value = next.domainRules.lines.join("\n");
      // A stored rule that has since become too wide shares nothing.
      showFault(next.domainRules.lines.find(faultOf));
    }
    state = next;
    render();
  };
};
