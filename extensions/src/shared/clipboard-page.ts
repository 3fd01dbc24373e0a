// Writes the clipboard from a page of the extension's. What the user copied never leaves that page.
import type { Clip } from "./input";

/** Unlike navigator.clipboard, a command works without the focus, and with any MIME type. */
function during(command: "copy" | "paste", use: (data: DataTransfer) => void): void {
  const listener = (event: ClipboardEvent): void => {
    event.preventDefault();
    if (event.clipboardData) use(event.clipboardData);
  };
  document.addEventListener(command, listener);
  document.execCommand(command);
  document.removeEventListener(command, listener);
}

/** Gives a digest of what the clipboard then holds, or "" if the clip is not on it. */
export async function writeAndDigest(clip?: Clip): Promise<string> {
  if (clip) during("copy", (data) => data.setData(clip.mime, clip.text));
  const held = new Map<string, string>();
  during("paste", (data) => {
    for (const type of data.types) held.set(type, data.getData(type));
  });
  if (clip && clip.text !== "" && !held.get(clip.mime)) return "";
  return new Uint8Array(
    await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify([...held]))),
  ).toHex();
}
