package remote

import (
	"context"
	"slices"
	"sync"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/remote/wire"
)

var errRevoked = fault.New(fault.PermissionRequired, "This device is not paired with the Gateway.").WithReason(wire.Revoked).
	WithHint("Ask the user for a new offer. An agent's machine runs `abg pair leave`, and then `abg pair join`.")

// presence is what a paired device has open. Its context ends with errRevoked, or when the Gateway stops.
type presence struct {
	context.Context
	end         context.CancelCauseFunc
	connections int
	// origin is where a device that answers approvals has the companion. A listener can have names that it does not know.
	origin string
	// sockets is read-locked by each one that is open.
	sockets sync.RWMutex
}

func newPresence(running context.Context) *presence {
	ctx, end := context.WithCancelCause(running)
	return &presence{Context: ctx, end: end}
}

func (s *Service) countConnection(p *presence, more int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.connections += more
	s.changes.Flash()
}

func (s *Service) noteCompanion(p *presence, origin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.origin = origin
}

// ServesCompanion implements gateway.Pairing.
func (s *Service) ServesCompanion(origin string) bool {
	if origin == "" {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.presence {
		if p.origin == origin {
			return true
		}
	}
	for name, d := range s.doors {
		if d.origin == origin && s.isNeeded(name) {
			return true
		}
	}
	return false
}

func (s *Service) findDevice(id string) (grant, *presence, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	index := slices.IndexFunc(s.state.Grants, func(g grant) bool { return g.ID == id })
	if index < 0 {
		return grant{}, nil, false
	}
	return s.state.Grants[index], s.presence[id], true
}

type listedDevice struct {
	ID        string                 `json:"id"`
	Name      string                 `json:"name"`
	Scopes    []adapters.DeviceScope `json:"scopes"`
	PairedAt  time.Time              `json:"pairedAt"`
	From      string                 `json:"from"`
	Connected bool                   `json:"connected"`
	Listener  string                 `json:"listener"`
	Error     string                 `json:"error,omitempty"`
}

// List implements gateway.Pairing.
func (s *Service) List() (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	devices, offers := []listedDevice{}, []listedOffer{}
	for _, g := range s.state.Grants {
		devices = append(devices, listedDevice{
			g.ID, g.Name, g.Scopes, g.PairedAt, g.Peer.Name, s.presence[g.ID].connections > 0, g.Place, s.door(g.Place).trouble,
		})
	}
	for _, offer := range s.offers {
		offers = append(offers, offer.listedOffer)
	}
	return map[string]any{"devices": devices, "offers": offers}, s.unreadable
}

// Revoke implements gateway.Pairing. When it returns, a listener that is no longer needed has closed.
func (s *Service) Revoke(id string) (any, error) {
	door, err := s.revoke(id)
	if door != nil {
		s.closeIfIdle(door)
	}
	return map[string]any{"ok": true, "id": id}, err
}

func (s *Service) revoke(id string) (*door, error) {
	_, presence, isDevice := s.findDevice(id)
	door, err := s.strike(id)
	if isDevice {
		// Its sockets close first, which tells it why.
		presence.sockets.Lock()
		defer presence.sockets.Unlock()
		s.gate.Dismiss(id)
	}
	return door, err
}

func (s *Service) strike(id string) (*door, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if index := slices.IndexFunc(s.offers, func(o *offer) bool { return o.ID == id }); index >= 0 {
		offer := s.offers[index]
		s.withdraw(offer)
		return offer.door, nil
	}
	index := slices.IndexFunc(s.state.Grants, func(g grant) bool { return g.ID == id })
	if s.unreadable != nil {
		return nil, s.unreadable
	}
	if slices.Contains(s.unstored, id) {
		return nil, s.storeRevocations()
	}
	if index < 0 {
		return nil, fault.New(fault.InvalidArgument, "No device or offer has the id %q.", id).WithNext("abg pair list")
	}
	door := s.door(s.state.Grants[index].Place)
	// It is cut off even if that cannot be stored.
	s.state.Grants, s.unstored = slices.Delete(slices.Clone(s.state.Grants), index, index+1), append(s.unstored, id)
	err := s.storeRevocations()
	if err != nil {
		go s.keepStoringRevocations()
	}
	s.presence[id].end(errRevoked)
	delete(s.presence, id)
	s.announce()
	return door, err
}

// storeRevocations is called with the lock held.
func (s *Service) storeRevocations() error {
	if len(s.unstored) == 0 {
		return nil
	}
	if err := s.save(func(*stored) {}); err != nil {
		failure := fault.From(err)
		failure.Message += " The device is cut off, but comes back if the Gateway restarts before that is stored."
		return failure.WithNext("abg pair revoke " + s.unstored[len(s.unstored)-1])
	}
	return nil
}

func (s *Service) keepStoringRevocations() {
	for stored := false; !stored; {
		select {
		case <-time.After(time.Second):
		case <-s.running.Done():
			return
		}
		s.mu.Lock()
		stored = s.storeRevocations() == nil
		s.mu.Unlock()
	}
}
