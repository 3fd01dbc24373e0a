package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// A line is a row's JSON with `"hash":"…"` as its last key: the SHA-256 of all the bytes before that key's comma.
// Hashing the bytes, not the meaning, lets any later version check a row whatever keys it has.
const (
	hashOpen  = `,"hash":"`
	hashClose = `"}`
	sealBytes = len(hashOpen) + 2*sha256.Size + len(hashClose)
)

// Head is the end of the chain. It is also kept in a file of its own, or removing the newest rows would not show.
type Head struct {
	Version int    `json:"v"`
	Seq     int64  `json:"seq"`
	Hash    string `json:"hash"`
}

// encode has a fixed length, so that one write replaces the file's whole content.
func (h Head) encode() []byte {
	return fmt.Appendf(nil, `{"v":%d,"seq":%19d,"hash":%q}`+"\n", formatVersion, h.Seq, h.Hash)
}

// Seal links a row to the chain, and returns its line and the new head.
func (h Head) Seal(row Row) ([]byte, Head, error) {
	row.Version, row.Seq, row.Prev = formatVersion, h.Seq+1, h.Hash
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(row); err != nil {
		return nil, h, err
	}
	line.Truncate(line.Len() - len("}\n"))
	hash := digest(line.Bytes())
	line.WriteString(hashOpen + hash + hashClose + "\n")
	return line.Bytes(), Head{formatVersion, row.Seq, hash}, nil
}

// Follow moves on to the next stored line, or fails with audit_corrupt. place says where that line is.
func (h *Head) Follow(line []byte, place string) error {
	stored, intact := unseal(line)
	switch {
	case !intact:
		return corrupt(h.Seq+1, "was changed (%s)", place)
	case stored.Seq == 1 && h.Seq > 0:
		return corrupt(h.Seq+1, "is not there: a new chain begins in its place (%s)", place)
	case stored.Seq != h.Seq+1:
		return corrupt(h.Seq+1, "was removed or moved (row %d is at %s)", stored.Seq, place)
	case stored.Prev != h.Hash:
		return corrupt(max(1, h.Seq), "was changed: the next row (%s) does not follow from it", place)
	}
	h.Seq, h.Hash = stored.Seq, stored.Hash
	return nil
}

// Match fails with audit_corrupt unless the rows end where the head that is kept apart, in place, says.
func (h Head) Match(kept Head, place string) error {
	switch {
	case h.Seq < kept.Seq:
		return corrupt(h.Seq+1, "was removed from the end of the log")
	case h.Seq > kept.Seq:
		return corrupt(kept.Seq+1, "is not vouched for by %s, which was changed or removed", place)
	case h.Hash != kept.Hash:
		return corrupt(h.Seq, "was changed: it does not match %s", place)
	}
	return nil
}

// link is a stored row's place in the chain.
type link struct {
	Seq  int64  `json:"seq"`
	Prev string `json:"prev"`
	Hash string `json:"hash"`
}

func (l link) head() Head { return Head{formatVersion, l.Seq, l.Hash} }

// unseal reads a line without its line break. intact is whether it still has the content that it was hashed with.
func unseal(line []byte) (stored link, intact bool) {
	if len(line) < sealBytes || json.Unmarshal(line, &stored) != nil {
		return stored, false
	}
	body, seal := line[:len(line)-sealBytes], line[len(line)-sealBytes:]
	return stored, string(seal) == hashOpen+digest(body)+hashClose
}

func digest(body []byte) string {
	sum := sha256.Sum256(body)
	return hex.EncodeToString(sum[:])
}
