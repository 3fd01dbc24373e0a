import type { Browser } from "../generated/protocol";
import { dial, NoLink } from "../shared/handshake";
import { forgetIfRevoked, socketAddress } from "./gateway";
import { loadPairing } from "./store";

/** Opens the link of a browser that is paired for sharing tabs. */
export async function dialPaired(browser: Browser): Promise<WebSocket> {
  const paired = await loadPairing();
  if (!paired?.scopes.includes("tab_sharing")) throw new NoLink("unpaired");
  const socket = await dial({ ...(await socketAddress(paired, "/link")), key: paired.linkKey }, browser);
  forgetIfRevoked(socket, paired);
  return socket;
}
