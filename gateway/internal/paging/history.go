package paging

import (
	"crypto/sha256"
	"sync"
)

const maxCutViews = 256

// cutHistory tells an --offset that only skips ahead from one that goes on from a capture that is gone. It knows only
// the shares that it has seen from their beginning.
type cutHistory struct {
	mu    sync.Mutex
	views map[string]map[[sha256.Size]byte]bool
}

func (h *cutHistory) begin(ref string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.views == nil {
		h.views = map[string]map[[sha256.Size]byte]bool{}
	}
	h.views[ref] = map[[sha256.Size]byte]bool{}
}

func (h *cutHistory) forget(ref string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.views, ref)
}

func (h *cutHistory) add(ref, view string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if views := h.views[ref]; len(views) == maxCutViews {
		delete(h.views, ref)
	} else if views != nil {
		views[sha256.Sum256([]byte(view))] = true
	}
}

func (h *cutHistory) neverCut(ref, view string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	views, known := h.views[ref]
	return known && !views[sha256.Sum256([]byte(view))]
}
