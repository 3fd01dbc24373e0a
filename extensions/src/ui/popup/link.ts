import type { LinkState } from "../../shared/ui-protocol";
import { onPress } from "../common/controls";
import { find, setContent } from "../common/dom";
import { type MessageKey, message, phrase } from "../common/i18n";
import type { Section } from "./section";

const wording: Record<LinkState, { status: MessageKey; advice?: MessageKey }> = {
  connected: { status: "linkConnected" },
  offline: { status: "linkOffline", advice: "linkOfflineAdvice" },
  unpaired: { status: "linkUnpaired", advice: "linkUnpairedAdvice" },
  wrong_key: { status: "linkWrongKey", advice: "linkWrongKeyAdvice" },
  update_extension: { status: "linkUpdateExtension", advice: "linkUpdateExtensionAdvice" },
  update_gateway: { status: "linkUpdateGateway", advice: "linkUpdateGatewayAdvice" },
};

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
    const { status, advice } = wording[link];
    find("#link-state").dataset.state = link;
    setContent(find("#link-state"), message(status));
    setContent(find("#link-address"), message("linkAddress", `127.0.0.1:${port}`));
    find("#link-help").hidden = !advice;
    setContent(find("#link-advice"), advice ? phrase(advice) : "");
    find("#sandbox").hidden = !sandbox;

    form.hidden = link !== "unpaired" && link !== "wrong_key";
    // The code holds the link key.
    if (link === "connected") code.value = "";
    code.ariaInvalid = String(linkCodeRejected);
    error.hidden = !linkCodeRejected;
    setContent(error, linkCodeRejected ? phrase("linkCodeRejected") : "");
  };
};
