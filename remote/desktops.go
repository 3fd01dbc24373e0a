package remote

import (
	"context"
	"slices"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/audit"
)

const (
	// redialTime is how long a browser takes to find a Gateway that the offer has only just started.
	redialTime = 3 * time.Second
	decideTime = 5 * time.Second
)

// desktop is a connected extension, with the approvals that it has forwarded.
type desktop struct {
	adapters.Desktop
	forwarded []adapters.Forwarded
}

// Welcome is called before the link is watched. A launched browser is left out, since agents drive it.
func (s *Service) Welcome(extension adapters.Desktop) (leave func()) {
	if extension.Browser().Launched || s.unreadable != nil {
		return func() {}
	}
	d := &desktop{Desktop: extension}
	change := func(edit func()) {
		s.mu.Lock()
		defer s.mu.Unlock()
		edit()
		s.questions.Flash()
	}
	extension.OnForwarded(func(open []adapters.Forwarded) { change(func() { d.forwarded = open }) })
	change(func() {
		s.desktops = append(s.desktops, d)
		d.SetPairedDevices(s.standing())
	})
	return func() { change(func() { s.desktops = without(s.desktops, d) }) }
}

// standing is called with the lock held.
func (s *Service) standing() (devices []string) {
	for _, g := range s.state.Grants {
		devices = append(devices, g.ID)
	}
	for _, o := range s.offers {
		if o.applicant != nil {
			devices = append(devices, o.applicant.ID)
		}
	}
	return devices
}

func (s *Service) findDesktop(chosen func(*desktop) bool) *desktop {
	s.mu.Lock()
	defer s.mu.Unlock()
	if index := slices.IndexFunc(s.desktops, chosen); index >= 0 {
		return s.desktops[index]
	}
	return nil
}

func (s *Service) awaitDesktop(ctx context.Context, profile string) (*desktop, error) {
	ctx, cancel := context.WithTimeout(ctx, redialTime)
	defer cancel()
	for {
		changed := s.questions.Next()
		if d := s.findDesktop(func(d *desktop) bool { return profile == "" || d.Browser().ID == profile }); d != nil {
			return d, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, fault.New(fault.PairingFailed, "No browser of the user's own is connected to confirm this device in.").
				WithReason("no_browser").WithHint("Open the browser that has the extension, on the Gateway's machine, and use the same offer again.")
		}
	}
}

// approvalsFor gives the open approvals of the browsers that have pinned the device's key.
func (s *Service) approvalsFor(device string) (open []adapters.Forwarded) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.desktops {
		for _, approval := range d.forwarded {
			if slices.Contains(approval.Devices, device) {
				open = append(open, adapters.Forwarded{Nonce: approval.Nonce, Request: approval.Request})
			}
		}
	}
	return open
}

// answer passes a verdict on to the extension, which alone can check it.
func (s *Service) answer(v *visit, verdict adapters.Verdict) (any, error) {
	verdict.Device = v.grant.ID
	v.row.Note("allow", verdict.Allow)
	d := s.findDesktop(func(d *desktop) bool {
		return slices.ContainsFunc(d.forwarded, func(open adapters.Forwarded) bool { return open.Nonce == verdict.Nonce })
	})
	if d == nil {
		return nil, fault.New(fault.Cancelled, "The request has been answered, or has ended.").WithReason("not_open")
	}
	ctx, cancel := context.WithTimeout(v.presence, decideTime)
	defer cancel()
	if err := d.Decide(ctx, verdict); err != nil {
		return nil, err
	}
	v.row.Outcome = audit.OK
	s.log(v.row)
	return struct{}{}, nil
}
