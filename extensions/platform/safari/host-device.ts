import type { HostDevice } from "../../src/background/host-device";
import type { Services } from "../../src/background/start";
import { dialPaired } from "../../src/device/link";
import { loadPairing, onPairingChanged } from "../../src/device/store";
import { screenOfTabs } from "./screen";

type Uses = Pick<Services, "shares" | "profile">;

export const onPhone: HostDevice = {
  async dial(services, browser) {
    await followPairing(services);
    return dialPaired(browser);
  },
  screen: screenOfTabs(),
  async attach(_services, link) {
    onPairingChanged(() => void link.reconnect());
    return {};
  },
};

/** What one Gateway was trusted with, the next must not inherit. The change may have come while we were unloaded. */
async function followPairing({ shares, profile }: Uses): Promise<void> {
  const { device = "", address } = (await loadPairing()) ?? {};
  // The Gateway serves the companion there, on which an agent could answer the desktop's approvals.
  shares.closedOrigin = address;
  const { sharedAs } = await chrome.storage.local.get<{ sharedAs?: string }>("sharedAs");
  if (sharedAs === device) return;
  if (sharedAs) {
    shares.moveTo(address);
    await profile.choose({ autoMode: false });
  }
  for (const share of shares.all) if (share.origin === address) shares.end(share, "destination_changed");
  await shares.saved();
  await chrome.storage.local.set({ sharedAs: device });
}
