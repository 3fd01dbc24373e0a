package safari

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"fmt"
	"slices"

	"abg/adapters"
)

// sealedBytes is small, so that on a slow connection the phone still answers often enough to count as awake.
const sealedBytes = 128 << 10

// SealedChunk is a part of a file, which only the paired phone can open.
type SealedChunk struct {
	Check  string `json:"check"`
	File   int    `json:"file"`
	Offset int64  `json:"offset"`
	// Digest is the SHA-256 of the plain part.
	Digest []byte `json:"digest"`
	// Ciphertext is AES-256-GCM's nonce, text and tag. The tag also covers the check and the part's place.
	Ciphertext []byte `json:"ciphertext"`
}

// Stage implements adapters.Tab.
func (t tab) Stage(ctx context.Context, chunk adapters.Chunk) error {
	block, err := aes.NewCipher(t.uploadKey[:])
	if err != nil {
		return err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return err
	}
	offset := chunk.Offset
	for part := range slices.Chunk(chunk.Data, sealedBytes) {
		digest, place := sha256.Sum256(part), fmt.Appendf(nil, "abg upload 1\n%s\n%d\n%d", chunk.Check, chunk.File, offset)
		if err := t.Ask(ctx, "stage", SealedChunk{chunk.Check, chunk.File, offset, digest[:], gcm.Seal(nil, nil, part, place)}, new(struct{})); err != nil {
			return err
		}
		offset += int64(len(part))
	}
	return nil
}
