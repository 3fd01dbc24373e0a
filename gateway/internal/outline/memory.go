package outline

import (
	"slices"
	"sync"
)

const (
	maxEntries = 256
	maxBytes   = 32 << 20
)

// Key says whose outline it is. View stands for the target and the options, since only like can be compared with like.
type Key struct{ Tab, Agent, View string }

// Memory keeps each caller's last outlines, and forgets the least recently used. Its zero value is ready.
type Memory struct {
	mu      sync.Mutex
	entries []entry
}

type entry struct {
	key            Key
	last, previous string
	hasPrevious    bool
}

// Advance keeps an outline, and returns the one before it. The continuation of output that was cut is not a new
// outline: it gets what its first part got.
func (m *Memory) Advance(key Key, outline string, continuation bool) (before string, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	next := entry{key: key, last: outline}
	if i := slices.IndexFunc(m.entries, func(e entry) bool { return e.key == key }); i >= 0 {
		if continuation {
			return m.entries[i].previous, m.entries[i].hasPrevious
		}
		next.previous, next.hasPrevious = m.entries[i].last, true
		m.entries = slices.Delete(m.entries, i, i+1)
	}
	m.entries = slices.Insert(m.entries, 0, next)
	bytes := 0
	for i, e := range m.entries {
		if bytes += len(e.key.View) + len(e.last) + len(e.previous); bytes > maxBytes || i == maxEntries {
			m.entries = slices.Delete(m.entries, i, len(m.entries))
			break
		}
	}
	return next.previous, next.hasPrevious
}

// Forget drops all that is kept of a tab.
func (m *Memory) Forget(tab string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries = slices.DeleteFunc(m.entries, func(e entry) bool { return e.key.Tab == tab })
}
