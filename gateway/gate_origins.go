package gateway

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/shares"
)

// screenCompanion keeps an agent from answering its own approvals, where the user has shared the companion's tab.
func (g *Gateway) screenCompanion(in *invocation) error {
	if pairing := g.config.Pairing; pairing == nil || in.op.Withdraws || !pairing.ServesCompanion(in.share.Origin) {
		return nil
	}
	return fault.New(fault.PermissionRequired, "%s shows the companion, where approvals are answered, so it is closed to agents.", in.share.Ref).
		WithReason("origin_denied").WithHint("Use another tab.").WithNext("abg revoke " + in.share.Ref)
}

// screenFrame holds a frame that the user has opened to agents to the policy too, and those around it, since a blank
// frame belongs to its parent.
func (in *invocation) screenFrame(ctx context.Context) error {
	if in.Policy.ScreenOrigin == nil || !in.Params.Has("frame") {
		return nil
	}
	frames, err := in.tab.Frames(ctx)
	for ref := in.Params.String("frame"); err == nil; {
		// The extension also takes other spellings of a ref, which would go unscreened.
		at := slices.IndexFunc(frames, func(frame adapters.Frame) bool { return frame.Ref == ref })
		if at < 0 {
			return fault.New(fault.FrameNotAccessible, "The page has no such frame.").WithHint("Run `abg frames`.")
		}
		err = in.screenAddress(frames[at].URL)
		if ref = frames[at].Parent; ref == "" {
			break
		}
		frames = slices.Delete(frames, at, at+1)
	}
	return err
}

// screenPicture keeps the frames that the policy closes out of the tab's pictures.
func (in *invocation) screenPicture(ctx context.Context) error {
	if in.Policy.ScreenOrigin == nil {
		return nil
	}
	frames, err := in.tab.Frames(ctx)
	scope := in.scope(in.share)
	scope.FrameOrigins = []string{}
	for _, frame := range frames {
		address, unparsed := url.Parse(strings.TrimPrefix(frame.URL, "blob:"))
		if unparsed == nil && in.screenAddress(frame.URL) == nil {
			scope.FrameOrigins = append(scope.FrameOrigins, address.Scheme+"://"+address.Host)
		}
	}
	in.tab = in.share.Adapter.Tab(scope)
	return err
}

// screenAddress passes an address that has no origin of its own, such as a blank frame's.
func (in *invocation) screenAddress(address string) error {
	if address = strings.TrimPrefix(address, "blob:"); in.Policy.ScreenOrigin == nil || !strings.HasPrefix(address, "http") {
		return nil
	}
	return in.Policy.ScreenOrigin(in.op, address)
}

// screenAim holds the frame that input would land in to the policy, where only a point or the focus leads there.
func (in *invocation) screenAim(aim *adapters.Aim) error {
	if in.Policy.ScreenOrigin == nil || aim == nil || aim.FrameOrigin == "" || in.Policy.ScreenOrigin(in.op, aim.FrameOrigin) == nil {
		return nil
	}
	return fault.New(fault.PermissionRequired, "The input would land in a frame whose origin the team's policy closes, or is not known.").
		WithReason("origin_denied").WithHint("Ask the user to do it there themselves.")
}

// screenedEvents leaves out what happened in a closed frame, or on a closed site that the tab has since left.
func (in *invocation) screenedEvents(ctx context.Context, query adapters.EventQuery) (adapters.Events, error) {
	kept, err := in.tab.(adapters.Journal).Events(ctx, query)
	if screen := in.Policy.ScreenOrigin; screen != nil {
		kept.Events = slices.DeleteFunc(kept.Events, func(event adapters.Event) bool { return screen(in.op, event.Origin) != nil })
	}
	return kept, err
}

// mayStray is true of a call whose tab can move to a closed origin. A manual share would end instead.
func (in *invocation) mayStray() bool {
	return in.Policy.ScreenOrigin != nil && !in.op.Withdraws && in.share.Ref != "" && in.share.AccessMode != "manual"
}

// whileOpen ends a read as soon as its tab is on a closed origin. Or the moment at which a wait ends would tell what is there.
func (g *Gateway) whileOpen(ctx context.Context, in *invocation) (_ context.Context, stop func()) {
	if !in.mayStray() || in.op.MayChange(in.Params) {
		return ctx, func() {}
	}
	callers := in.untimed
	ctx, cancel := context.WithCancel(ctx)
	in.untimed = ctx
	screen, op, ref := in.Policy.ScreenOrigin, in.op, in.share.Ref
	go func() {
		for ctx.Err() == nil {
			changed := g.shares.Changed()
			if now, err := g.shares.Resolve(ctx, shares.Query{Tab: ref}); err == nil && screen(op, now.Origin) != nil {
				cancel()
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}()
	return ctx, func() {
		cancel()
		in.untimed = callers
	}
}

// screenAgain refuses a tab that has moved to a closed origin since the call began.
func (g *Gateway) screenAgain(in *invocation) error {
	if !in.mayStray() {
		return nil
	}
	ctx, cancel := in.timed(in.untimed)
	defer cancel()
	if now, err := g.shares.Resolve(ctx, shares.Query{Tab: in.share.Ref}); err == nil && now.Origin != in.share.Origin {
		return in.Policy.ScreenOrigin(in.op, now.Origin)
	}
	return nil
}

// screenResult gives nothing of such an origin, in a failure either. What was done is still reported as done.
func (g *Gateway) screenResult(in *invocation, value any, err error) (any, error) {
	closed := g.screenAgain(in)
	switch {
	case closed == nil:
		return value, err
	case err != nil && fault.From(err).Code == fault.OutcomeUnknown:
		return nil, err
	case err != nil || !in.op.Writes(in.Params):
		return nil, closed
	}
	in.file = nil
	return actionResult{OK: true, SetOff: adapters.SetOff{Warning: "It was done, and the tab is now on a site that the policy closes."}}, nil
}
