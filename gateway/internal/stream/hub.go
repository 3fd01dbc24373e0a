// Package stream hands the events of some tabs to any number of readers, none of whom can hold up another.
package stream

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"abg/adapters/fault"
)

const (
	// backlog is how many messages wait for a reader. Later ones are dropped, and it is told how many.
	backlog = 1024
	// reserve is room beyond that for the messages that must arrive.
	reserve     = 256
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
	// A nil stands for the messages that were dropped at that place.
	messages chan []byte
	dropped  int
}

// Status describes the stream.
type Status struct {
	Enabled bool     `json:"enabled"`
	Tabs    []string `json:"tabs"`
	Readers int      `json:"readers"`
}

// Enable adds a tab, whose source publishes until its context ends, or it returns its last message. It gives the
// stream's token.
func (h *Hub) Enable(ref string, source func(ctx context.Context, publish func([]byte)) (last []byte)) (token string) {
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
			if last := source(ctx, func(message []byte) { h.publish(ctx, message, backlog) }); last != nil {
				h.publish(ctx, last, backlog+reserve-1)
			}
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
func (h *Hub) Join(token string) (messages iter.Seq[[]byte], leave func(), err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.token == "" || subtle.ConstantTimeCompare([]byte(token), []byte(h.token)) != 1 {
		return nil, nil, fault.New(fault.PermissionRequired, "That is not the stream's token.").WithHint("Use the url that `abg stream enable` gives.")
	}
	if len(h.readers) >= mostReaders {
		return nil, nil, fault.New(fault.TooLarge, "The stream has %d readers, which is the limit.", mostReaders)
	}
	r := &reader{messages: make(chan []byte, backlog+reserve)}
	h.readers[r] = true
	return h.messagesOf(r), func() {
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

func (h *Hub) messagesOf(r *reader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for message := range r.messages {
			if message == nil {
				h.mu.Lock()
				message, r.dropped = Dropped(r.dropped), 0
				h.mu.Unlock()
			}
			if !yield(message) {
				return
			}
		}
	}
}

// publish gives the message to each reader for whom fewer than room are waiting.
func (h *Hub) publish(ctx context.Context, message []byte, room int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	for r := range h.readers {
		if len(r.messages) < room {
			r.messages <- message
		} else if r.dropped++; r.dropped == 1 {
			r.messages <- nil
		}
	}
}
