import type { Chunk, SealedChunk } from "../../src/generated/protocol";
import { Refusal } from "../../src/shared/refusal";

const nonceBytes = 12;
const mostDamaged = 5;
const pauseMs = 60_000;

/** Opens the parts of uploads, which the desktop has sealed with the key that was agreed at pairing. */
export class Unsealer {
  #damagedAt: number[] = [];

  async open(key: CryptoKey, sealed: SealedChunk): Promise<Chunk> {
    this.#damagedAt = this.#damagedAt.filter((time) => Date.now() - time < pauseMs);
    if (this.#damagedAt.length >= mostDamaged)
      throw refusal("rate_limited", `${mostDamaged} uploads arrived damaged, so the phone takes none for a minute.`);
    const plain = await decrypt(key, sealed).catch(() => {
      throw this.#damaged("undecryptable", "A file could not be decrypted on the phone, so none was attached.");
    });
    if (new Uint8Array(await crypto.subtle.digest("SHA-256", plain)).toBase64() !== sealed.digest)
      throw this.#damaged("wrong_digest", "A file does not match its digest, so none was attached.");
    return { check: sealed.check, file: sealed.file, offset: sealed.offset, data: new Uint8Array(plain).toBase64() };
  }

  #damaged(reason: string, message: string): Refusal {
    this.#damagedAt.push(Date.now());
    return refusal(reason, message);
  }
}

async function decrypt(key: CryptoKey, { check, file, offset, ciphertext }: SealedChunk): Promise<ArrayBuffer> {
  const bytes = Uint8Array.fromBase64(ciphertext);
  const additionalData = new TextEncoder().encode(`abg upload 1\n${check}\n${file}\n${offset}`);
  return crypto.subtle.decrypt(
    { name: "AES-GCM", iv: bytes.subarray(0, nonceBytes), additionalData },
    key,
    bytes.subarray(nonceBytes),
  );
}

function refusal(reason: string, message: string): Refusal {
  return new Refusal("file_attach_failed", message, {
    reason,
    hint: "Try again later. If it goes on, pair the phone again.",
  });
}
