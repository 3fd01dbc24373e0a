// Package remote pairs phones and other machines with a Gateway, and serves them.
package remote

import (
	"context"
	"crypto/rand"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"abg/adapters/link"
	"abg/gateway"
	"abg/gateway/audit"
	"abg/gateway/beacon"
	"abg/gateway/server"
)

// Config is what a Service is made of.
type Config struct {
	// StatePath is the file that keeps the grants, and TailnetDir the folder for the node's keys.
	StatePath, TailnetDir string
	Audit                 audit.Sink
	// Companion is the web page that a phone gets.
	Companion fs.FS
	// Phone serves a proven link to a device's browser, until it breaks.
	Phone func(conn *link.Conn, uploadKey []byte) error
	Log   *slog.Logger
}

// Service implements gateway.Pairing. It listens only while there is an offer or a grant.
type Service struct {
	config   Config
	gate     *gateway.Gateway
	calls    server.Calls
	refusals refusals
	// unreadable is why the stored state cannot be used. Nothing is then paired, and nothing overwritten.
	unreadable error
	running    context.Context
	stop       context.CancelFunc
	// changes is of the list, and questions of the desktops and their approvals.
	changes, questions beacon.Beacon

	mu       sync.Mutex
	state    stored
	offers   []*offer
	doors    map[string]*door
	presence map[string]*presence
	desktops []*desktop
	// unstored are the devices that are revoked but still in the file.
	unstored []string
}

// Open reads the grants.
func Open(config Config) *Service {
	s := &Service{config: config, refusals: newRefusals(), doors: map[string]*door{}, presence: map[string]*presence{}}
	s.calls = server.Calls{Do: s.doForDevice, Log: config.Log}
	s.running, s.stop = context.WithCancel(context.Background())
	if s.state, s.unreadable = load(config.StatePath); s.unreadable != nil {
		config.Log.Error("no device can connect", "error", s.unreadable)
	}
	for _, grant := range s.state.Grants {
		s.presence[grant.ID] = newPresence(s.running)
	}
	return s
}

// Start brings back the listeners of the paired devices, without waiting for them.
func (s *Service) Start(gate *gateway.Gateway) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gate = gate
	for name := range s.state.Places {
		if s.isNeeded(name) {
			go s.reopen(s.door(name))
		}
	}
}

// Close is called after the Gateway's own, so that the devices' calls have their answers.
func (s *Service) Close(timeout time.Duration) {
	s.calls.Drain(timeout)
	s.stop()
	s.mu.Lock()
	if err := s.storeRevocations(); err != nil {
		s.config.Log.Error("a revoked device will be back at the next start", "error", err)
	}
	var closing sync.WaitGroup
	for _, door := range s.doors {
		closing.Go(func() { s.closeIfIdle(door) })
	}
	s.mu.Unlock()
	closing.Wait()
}

// Changed implements gateway.Pairing.
func (s *Service) Changed() <-chan struct{} { return s.changes.Next() }

// save and announce are called with the lock held.
func (s *Service) save(edit func(*stored)) error {
	state, err := s.state.changed(s.config.StatePath, edit)
	if err == nil {
		s.state, s.unstored = state, nil
	}
	return err
}

func (s *Service) announce() {
	s.changes.Flash()
	for _, desktop := range s.desktops {
		desktop.SetPairedDevices(s.standing())
	}
}

func newID(kind string) string { return kind + "_" + strings.ToLower(rand.Text()[:8]) }

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
