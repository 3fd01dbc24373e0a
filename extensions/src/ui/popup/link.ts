import { onPress } from "../common/controls";
import { find, setContent } from "../common/dom";
import { phrase } from "../common/i18n";
import { showLinkState } from "../common/link-state";
import type { Section } from "./section";

export const linkSection: Section = (send) => {
  const form = find("#link-form");
  const code = find<HTMLInputElement>("#link-code");
  const error = find("#link-code-error");

  // Enter in the field clicks the button too.
  form.addEventListener("submit", (event) => event.preventDefault());
  onPress(find("#link-code-save"), () => {
    if (code.value.trim()) send({ type: "linkCode", code: code.value.trim() });
    else code.focus();
  });

  return ({ link, port, linkCodeRejected, sandbox }) => {
    showLinkState(link, port);
    find("#sandbox").hidden = !sandbox;

    form.hidden = link !== "unpaired" && link !== "wrong_key";
    // The code holds the link key.
    if (link === "connected") code.value = "";
    code.ariaInvalid = String(linkCodeRejected);
    error.hidden = !linkCodeRejected;
    setContent(error, linkCodeRejected ? phrase("linkCodeRejected") : "");
  };
};
