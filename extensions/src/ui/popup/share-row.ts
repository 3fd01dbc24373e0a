import { Expiry } from "../../shared/expiry";
import { permissionFor } from "../../shared/traits";
import type { ShareView } from "../../shared/ui-protocol";
import { callerName, callerRoute } from "../common/caller";
import { onPress, onSwitch } from "../common/controls";
import { timeLeft } from "../common/countdown";
import { create, find, setContent } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { localise, message } from "../common/i18n";
import { frameRows } from "./frame-rows";
import type { Send } from "./section";

export interface ShareRow {
  element: HTMLElement;
  render(share: ShareView): void;
  /** Updates the time that is left of "Allow for 10 minutes". */
  tick(): void;
}

export function createShareRow(tabId: number, send: Send): ShareRow {
  const element = find("li", document.importNode(find<HTMLTemplateElement>("#share-row").content, true));
  localise(element);
  element.dataset.tabId = String(tabId);

  const title = find(".title", element);
  const readOnly = find<HTMLInputElement>(".read-only", element);
  const stop = find(".stop", element);
  const endAllowance = find(".end-allowance", element);
  const stopRecording = find(".stop-recording", element);
  const renderFrames = frameRows(find(".frames", element), tabId, send);
  const allowSite = find(".allow-site", element);
  let allowances: { line: HTMLElement; deadline: Expiry }[] = [];
  let origin = "";

  // Every row has the same controls, so each says which tab it is for.
  title.id = `share-title-${tabId}`;
  for (const control of [readOnly, stop, endAllowance, stopRecording, allowSite])
    control.setAttribute("aria-describedby", title.id);

  onSwitch(readOnly, (on) => send({ type: "readOnly", tabId, readOnly: on }));
  onPress(stop, () => send({ type: "stop", tabId }));
  onPress(endAllowance, () => send({ type: "endAllowance", tabId }));
  onPress(allowSite, () => void chrome.permissions.request(permissionFor(origin)));
  onPress(stopRecording, () => send({ type: "stopRecording" }));

  function tick(): void {
    const over = allowances.every(({ deadline }) => deadline.passed);
    // Assigning an equal value would count as a change, and Firefox resizes the popup after each.
    for (const part of [find(".allowance", element), endAllowance]) part.toggleAttribute("hidden", over);
    for (const { line, deadline } of allowances) {
      line.toggleAttribute("hidden", deadline.passed);
      setContent(find(".time-left", line), message("allowanceLeft", timeLeft(Date.now() + deadline.leftMs)));
    }
  }

  function render(share: ShareView): void {
    setContent(find(".ref", element), share.ref ? foreignLine(share.ref) : "");
    setContent(title, share.title ? foreignLine(share.title) : message("untitledTab"));
    setContent(find(".site", element), foreignOrigin(share.origin));
    origin = share.origin;
    find(".barred", element).hidden = !share.barred;
    readOnly.checked = share.readOnly;
    renderFrames(share.frames);
    find(".recording", element).hidden = !share.recording;
    setContent(find(".recording p", element), message(share.recording?.mic ? "recordingWithMicrophone" : "recording"));
    allowances = share.allowances.map((allowance) => {
      const [name, route] = [
        create("b", "one-line", callerName(allowance)),
        create("span", "route", callerRoute(allowance)),
      ];
      const timer = Object.assign(create("span", "time-left"), { role: "timer" });
      return { line: create("p", "", name, route, timer), deadline: new Expiry(allowance.leftMs) };
    });
    find(".allowed-callers", element).replaceChildren(...allowances.map(({ line }) => line));
    tick();
  }

  return { element, render, tick };
}
