import type { VNode } from "preact";
import type { DeviceScope } from "../../generated/protocol";
import { type PairingAction, type PairingView, pairingPort } from "../../shared/pairing-protocol";
import { armAfterPause } from "../approval/arming";
import { hintWhileMoreBelow } from "../approval/scroll-hint";
import { onPress, switched } from "../common/controls";
import { keepTicking, timeLeft } from "../common/countdown";
import { find, setContent } from "../common/dom";
import { foreignLine } from "../common/foreign-text";
import { localisePage, message } from "../common/i18n";
import { scopeWording } from "../common/scopes";

localisePage();

const port = chrome.runtime.connect({ name: pairingPort });
const send = (action: PairingAction): void => port.postMessage(action);
const confirm = find<HTMLButtonElement>("#confirm");
const boxes = new Map<DeviceScope, HTMLInputElement>();
/** A device that had both could approve its own writes. */
const rivals: Partial<Record<DeviceScope, DeviceScope>> = { approval: "agent", agent: "approval" };

port.onMessage.addListener(({ name, from, digits, scopes, expiresAt }: PairingView) => {
  setContent(find("#device-name"), foreignLine(name));
  setContent(find("#device-from"), foreignLine(from));
  setContent(find("#digits"), digits);
  setContent(find("#scopes"), scopes.map(scopeRow));
  document.body.removeAttribute("aria-busy");
  hintWhileMoreBelow(find("#request"), find("#request-more"));
  keepTicking(() => setContent(find("#countdown"), message("expiresIn", timeLeft(expiresAt))));
  armAfterPause([confirm]);
});
port.onDisconnect.addListener(() => window.close());

function scopeRow(scope: DeviceScope): VNode {
  const { name, meaning } = scopeWording[scope];
  const tick = (on: boolean): void => {
    const rival = boxes.get(rivals[scope] as DeviceScope);
    if (on && rival) rival.checked = false;
    find("#none-ticked").hidden = true;
  };
  return (
    <label class="scope">
      <input
        id={`scope-${scope}`}
        ref={(box) => void (box && boxes.set(scope, box))}
        type="checkbox"
        checked={scope !== "approval"}
        onClick={switched(tick)}
      />
      <span>
        <strong>{message(name)}</strong>
        <span class="quiet">{message(meaning)}</span>
      </span>
    </label>
  );
}

onPress(confirm, () => {
  const scopes = [...boxes].flatMap(([scope, box]) => (box.checked ? [scope] : []));
  if (scopes.length > 0) send({ scopes });
  else find("#none-ticked").hidden = false;
});
onPress(find("#decline"), () => send({ scopes: [] }));
addEventListener("keydown", (event) => {
  if (event.isTrusted && event.key === "Escape") send({ scopes: [] });
});
