// Package stream hands the events of some tabs to any number of readers, none of whom can hold up another.
package stream

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"maps"
	"slices"
	"sync"

	"abg/adapters/fault"
)

const (
	// backlog is how many messages wait for a reader. Later ones are dropped, and it is told how many.
	backlog     = 256
	mostReaders = 16
)

// Hub is the one stream of a Gateway. The zero value is disabled.
type Hub struct {
	mu      sync.Mutex
	token   string
	sources map[string]context.CancelFunc
	readers map[*reader]bool
}

type reader struct {
	messages chan []byte
	dropped  int
}

// Status describes the stream.
type Status struct {
	Enabled bool     `json:"enabled"`
	Tabs    []string `json:"tabs"`
	Readers int      `json:"readers"`
}

// Enable adds a tab, whose source publishes until it returns or its context ends. It gives the stream's token.
func (h *Hub) Enable(ref string, source func(ctx context.Context, publish func([]byte))) (token string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.token == "" {
		h.token, h.sources, h.readers = rand.Text(), map[string]context.CancelFunc{}, map[*reader]bool{}
	}
	if h.sources[ref] == nil {
		ctx, cancel := context.WithCancel(context.Background())
		sources := h.sources
		sources[ref] = cancel
		go func() {
			source(ctx, func(message []byte) { h.publish(ctx, message) })
			h.mu.Lock()
			defer h.mu.Unlock()
			cancel()
			delete(sources, ref)
		}()
	}
	return h.token
}

// Disable stops every source and ends every reader's messages.
func (h *Hub) Disable() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, cancel := range h.sources {
		cancel()
	}
	for r := range h.readers {
		close(r.messages)
	}
	h.token, h.sources, h.readers = "", nil, nil
}

// Status describes the stream.
func (h *Hub) Status() Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Status{h.token != "", append([]string{}, slices.Sorted(maps.Keys(h.sources))...), len(h.readers)}
}

// Join gives the messages from now on to a reader who has the token. They end on leave, or when the stream does.
func (h *Hub) Join(token string) (messages <-chan []byte, leave func(), err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.token == "" || subtle.ConstantTimeCompare([]byte(token), []byte(h.token)) != 1 {
		return nil, nil, fault.New(fault.PermissionRequired, "That is not the stream's token.").WithHint("Use the url that `abg stream enable` gives.")
	}
	if len(h.readers) >= mostReaders {
		return nil, nil, fault.New(fault.TooLarge, "The stream has %d readers, which is the limit.", mostReaders)
	}
	r := &reader{messages: make(chan []byte, backlog)}
	h.readers[r] = true
	return r.messages, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.readers[r] {
			delete(h.readers, r)
			close(r.messages)
		}
	}, nil
}

// Dropped is the message that tells of events that a reader will never get.
func Dropped(count int) []byte { return fmt.Appendf(nil, `{"type":"dropped","count":%d}`, count) }

func (h *Hub) publish(ctx context.Context, message []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	for r := range h.readers {
		if len(r.messages) >= backlog-1 {
			r.dropped++
			continue
		}
		if r.dropped > 0 {
			r.messages <- Dropped(r.dropped)
			r.dropped = 0
		}
		r.messages <- message
	}
}
