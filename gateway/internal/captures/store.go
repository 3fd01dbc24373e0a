// Package captures keeps results that were cut, so that their later pages come from the same content.
package captures

import (
	"slices"
	"sync"
	"time"
)

const (
	maxEntries = 4096
	maxBytes   = 256 << 20
	// KeptFor is how long after its last use a capture goes.
	KeptFor = 10 * time.Minute
)

// Key says whose capture it is, and of what. Reader stands for the caller and the rules that it is under.
type Key struct{ Browser, Tab, Reader, View string }

// Store forgets the least recently used. Its zero value is ready, and several Gateways can use one.
type Store[Capture any] struct {
	mu      sync.Mutex
	entries []*entry[Capture]
	bytes   int
}

type entry[Capture any] struct {
	key     Key
	capture Capture
	bytes   int
	expiry  *time.Timer
}

// Keep takes the place of what the key had.
func (s *Store[Capture]) Keep(key Key, capture Capture, bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(func(e *entry[Capture]) bool { return e.key == key })
	kept := &entry[Capture]{key: key, capture: capture, bytes: bytes + len(key.Reader) + len(key.View)}
	kept.expiry = time.AfterFunc(KeptFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drop(func(e *entry[Capture]) bool { return e == kept })
	})
	s.entries, s.bytes = append(s.entries, kept), s.bytes+kept.bytes
	excess := len(s.entries) - maxEntries
	s.drop(func(*entry[Capture]) bool { excess--; return excess >= 0 || s.bytes > maxBytes })
}

// Find counts as a use.
func (s *Store[Capture]) Find(key Key) (capture Capture, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.entries, func(e *entry[Capture]) bool { return e.key == key })
	if at < 0 {
		return capture, false
	}
	used := s.entries[at]
	used.expiry.Reset(KeptFor)
	s.entries = append(slices.Delete(s.entries, at, at+1), used)
	return used.capture, true
}

// Forget drops all that is kept of a tab.
func (s *Store[Capture]) Forget(browser, tab string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(func(e *entry[Capture]) bool { return e.key.Browser == browser && e.key.Tab == tab })
}

func (s *Store[Capture]) drop(chosen func(*entry[Capture]) bool) {
	s.entries = slices.DeleteFunc(s.entries, func(e *entry[Capture]) bool {
		if !chosen(e) {
			return false
		}
		e.expiry.Stop()
		s.bytes -= e.bytes
		return true
	})
}
