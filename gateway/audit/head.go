package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"abg/adapters/fault"
	"abg/gateway/safefile"
)

const repairHint = "If no one has tampered with the log, run `abg audit repair`. It checks the rows, writes " + headName + " anew, and logs that."

var (
	errHeadMissing = errors.New("is missing")
	errHeadDamaged = errors.New("is damaged")
)

func isLost(err error) bool { return errors.Is(err, errHeadMissing) || errors.Is(err, errHeadDamaged) }

func readHead(dir string) (Head, error) {
	var stored Head
	data, err := os.ReadFile(filepath.Join(dir, headName))
	if errors.Is(err, fs.ErrNotExist) {
		return Head{}, errHeadMissing
	} else if err != nil {
		return Head{}, err
	}
	err = json.Unmarshal(data, &stored)
	if err == nil && stored.Version > formatVersion {
		return Head{}, fmt.Errorf("%s has format %d, which needs a newer abg", headName, stored.Version)
	}
	hash, notHex := hex.DecodeString(stored.Hash)
	whole := stored.Seq == 0 && stored.Hash == "" || stored.Seq > 0 && notHex == nil && len(hash) == sha256.Size
	if err != nil || stored.Version != formatVersion || !whole {
		return Head{}, errHeadDamaged
	}
	return stored, nil
}

func lostHead(dir string, cause error) error {
	return fault.New(fault.AuditCorrupt, "%s %v, so it would not show if the newest rows had been removed.", filepath.Join(dir, headName), cause).
		WithReason("head_damaged").WithHint(repairHint).WithNext("abg audit repair")
}

// CheckHead fails if the log in dir has lost its head. It changes nothing, and may run beside the log's writer.
func CheckHead(dir string) error {
	_, err := readHead(dir)
	if err == nil {
		return nil
	} else if !isLost(err) {
		return unavailable(err)
	}
	rotated, _ := rotatedIn(dir) // A folder that is not there has no log.
	if info, absent := os.Stat(filepath.Join(dir, currentName)); errors.Is(err, errHeadMissing) && len(rotated) == 0 && (absent != nil || info.Size() == 0) {
		return nil //nolint:nilerr // An empty log needs no head.
	}
	return lostHead(dir, err)
}

// storeHead does not write over what someone else has done to the file, which Verify is to find.
func (f *File) storeHead(h Head) error {
	if f.headless {
		return nil
	}
	if found, err := readHead(f.dir); err != nil && !isLost(err) {
		return err
	} else if err != nil || found != f.stored {
		f.size, f.headless = -1, true
		return nil //nolint:nilerr // The row itself is stored.
	}
	file, err := os.OpenFile(f.path(headName), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	line := h.encode()
	if _, err = file.Write(line); err == nil {
		f.stored, err = h, file.Truncate(int64(len(line)))
	}
	return errors.Join(err, file.Close())
}

func (f *File) replaceHead(h Head) error {
	h.Version = formatVersion
	if err := errors.Join(syncFile(f.path(currentName)), safefile.Write(f.path(headName), h.encode())); err != nil {
		return err
	}
	f.head, f.stored, f.headless = h, h, false
	return nil
}

// Repair vouches for a log whose rows are whole, and whose head is lost or does not fit them. It first logs that it does.
func (f *File) Repair(agent string) (repaired bool, err error) {
	if _, err = f.Verify(); err == nil || fault.From(err).Reason != "head_damaged" {
		return false, err
	}
	if _, err = f.Append(Row{Action: "recover", Agent: agent, Outcome: OK, Reason: "head_damaged"}); err != nil {
		return false, err
	}
	f.mu.Lock()
	err = f.replaceHead(f.head)
	f.mu.Unlock()
	if err != nil {
		return false, unavailable(err)
	}
	_, err = f.Verify()
	return err == nil, err
}
