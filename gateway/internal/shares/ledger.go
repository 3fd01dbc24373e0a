package shares

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"abg/adapters"
	"abg/gateway/safefile"
)

// Ledger is where refs outlast a Registry. It prints as its name.
type Ledger interface {
	// Load fails with fs.ErrNotExist if nothing was saved yet.
	Load() ([]byte, error)
	// Save is also told whether a browser is sharing, and so is worth waiting for.
	Save(document []byte, sharing bool) error
	// Reserve returns a number after which so many refs have never been given out. last is the newest in this ledger.
	Reserve(last, count int) (int, error)
}

// File is a Ledger at a path, whose refs no other shares.
type File struct {
	Path string
	// Recover gives the last ref that was given out, when the file is not there to say.
	Recover func() (int, error)
}

func (f *File) String() string { return f.Path }

// Load implements Ledger.
func (f *File) Load() ([]byte, error) {
	data, err := os.ReadFile(f.Path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	last, err := f.Recover()
	if err != nil {
		return nil, err
	}
	if data, err = json.Marshal(store{Version: formatVersion, LastRef: last}); err != nil {
		return nil, err
	}
	// Recovering is slow, so the next start must find the file.
	return data, f.Save(data, false)
}

// Save implements Ledger.
func (f *File) Save(document []byte, _ bool) error { return safefile.Write(f.Path, document) }

// Reserve implements Ledger.
func (*File) Reserve(last, _ int) (int, error) { return last, nil }

// Check fails if the file at that path is there and cannot be used.
func Check(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	_, err := loadStore(&File{Path: path})
	return err
}

// reserve makes room for the refs of the shares that are not known yet.
func (s *store) reserve(known map[string]*record, update adapters.ShareUpdate) error {
	unknown := slices.DeleteFunc(slices.Concat(update.Shares, update.Unnamed), func(share adapters.Share) bool { return known[share.ID] != nil })
	if len(unknown) == 0 {
		return nil
	}
	last, err := s.ledger.Reserve(s.LastRef, len(unknown))
	if err == nil {
		s.LastRef = last
	}
	return err
}
