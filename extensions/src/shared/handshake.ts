import { type Browser, type Challenge, type Hello, type Introduction, protocolVersion } from "../generated/protocol";
import type { LinkState } from "./ui-protocol";

const answerTimeMs = 5000;

/** The handshake ended without a link, and this is what the popup should say. */
export class NoLink extends Error {
  readonly state: LinkState;

  constructor(state: LinkState) {
    super(state);
    this.state = state;
  }
}

/** Where a Gateway is, and the key that both ends prove. The port is part of the proof only on loopback. */
export interface Endpoint {
  url: string;
  protocols?: string[];
  key: string;
  port?: number;
  /** What it means if the socket opens and no answer comes. */
  silence?: LinkState;
}

export async function dialLoopback(
  { port, key }: { port: number; key?: string },
  browser: Browser,
): Promise<WebSocket> {
  if (!key) throw new NoLink("unpaired");
  // Chrome delays WebSockets by up to 5 s after a run of failures. A plain request finds a closed port without that.
  const signal = AbortSignal.timeout(answerTimeMs);
  await fetch(`http://127.0.0.1:${port}/`, { mode: "no-cors", credentials: "omit", redirect: "follow", signal });
  return dial({ url: `ws://127.0.0.1:${port}/link`, key, port }, browser);
}

/** Opens a socket to a Gateway that has proved the key. Until then it is told nothing but a random number. */
export async function dial(endpoint: Endpoint, browser: Browser): Promise<WebSocket> {
  const { url, protocols, key, port = 0, silence = "wrong_key" } = endpoint;
  const signal = AbortSignal.timeout(answerTimeMs);
  const hmac = await crypto.subtle.importKey("raw", bytes(key), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
    "verify",
  ]);
  const socket = new WebSocket(url, protocols);
  try {
    const hello: Hello = { protocol: protocolVersion, nonce: crypto.randomUUID() };
    const challenge = await exchange(socket, hello, signal, silence);
    const statement = (side: string): BufferSource =>
      bytes(`abg link\n${side}\n${port}\n${hello.nonce}\n${challenge.nonce}`);
    if (!(await crypto.subtle.verify("HMAC", hmac, fromHex(String(challenge.proof)), statement("gateway"))))
      throw new NoLink("wrong_key");
    if (challenge.protocol !== protocolVersion)
      throw new NoLink(challenge.protocol > protocolVersion ? "update_extension" : "update_gateway");
    const introduction: Introduction = {
      proof: toHex(await crypto.subtle.sign("HMAC", hmac, statement("extension"))),
      browser,
    };
    if (socket.readyState !== WebSocket.OPEN) throw new NoLink("offline");
    socket.send(JSON.stringify(introduction));
    return socket;
  } catch (cause) {
    socket.close();
    throw cause;
  }
}

function exchange(socket: WebSocket, hello: Hello, signal: AbortSignal, silence: LinkState): Promise<Challenge> {
  return new Promise((resolve, reject) => {
    signal.onabort = () => reject(new NoLink(socket.readyState === WebSocket.OPEN ? silence : "offline"));
    socket.onclose = () => reject(new NoLink("offline"));
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onmessage = ({ data }) => {
      try {
        resolve({ ...JSON.parse(data) });
      } catch {
        reject(new NoLink("wrong_key"));
      }
    };
  });
}

function bytes(text: string): BufferSource {
  return new TextEncoder().encode(text);
}

function toHex(buffer: ArrayBuffer): string {
  return [...new Uint8Array(buffer)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function fromHex(hex: string): BufferSource {
  return Uint8Array.from(hex.slice(0, 64).match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}
