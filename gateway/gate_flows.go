package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/flow"
	"abg/gateway/ops"
)

const (
	// locateTime is short, since it only serves a recording and the command has its own wait.
	locateTime = 500 * time.Millisecond
	lookEvery  = 100 * time.Millisecond
)

// takeForFlows looks at a call's elements while they are still there, if its tab is being recorded. finish is told
// whether the call succeeded.
func (g *Gateway) takeForFlows(in *invocation) (finish func(succeeded bool)) {
	var recordings []*flowRecording
	// The action of a `find` comes through the gate by itself.
	if in.tab != nil && in.op.OnTab() && !in.op.Withdraws && (!in.op.Finds() || !in.Params.Has("action")) {
		recordings = g.flowRecordings.join(in.share.Ref)
	}
	if recordings == nil {
		return func(bool) {}
	}
	taken := flow.Taken{Op: in.op, Params: maps.Clone(in.Params), Locations: map[string]adapters.Location{}}
	for name := range flow.RefParams() {
		if in.Params.Has(name) {
			taken.Locations[name], _ = in.locate(adapters.Target{Ref: in.Params.String(name), Frame: in.Params.String("frame")})
		}
	}
	types := flow.TypedParam(in.op, in.Params) != "" || slices.Contains(in.op.Primitives, ops.Keyboard)
	var before adapters.Location
	var known bool
	if types && in.op.Name != "dialog" {
		before, known = in.locate(in.target())
	}
	return func(succeeded bool) {
		if succeeded && types {
			// The field may only just have appeared, or have shown what it is. What cannot be told counts as secret, and a
			// tab key may have led anywhere.
			after, knownAfter := adapters.Location{}, false
			if in.op.Name != "dialog" {
				after, knownAfter = in.locate(in.target())
			}
			taken.Secret = before.Secret || after.Secret || !known && !knownAfter || strings.Contains(in.Params.String("text"), "\t")
			taken.Field = cmp.Or(before.Field, after.Field)
		}
		for _, r := range recordings {
			if succeeded {
				r.add(taken)
			}
			r.running.Done()
		}
	}
}

func (in *invocation) locate(target adapters.Target) (found adapters.Location, known bool) {
	defer func(started time.Time) { in.deadline = in.deadline.Add(time.Since(started)) }(time.Now())
	ctx, cancel := context.WithTimeout(in.untimed, locateTime+adapters.AnswerGrace)
	defer cancel()
	found, err := adapters.Locate.On(ctx, in.share.Adapter.Tab(in.scope(in.share)), target)
	return found, err == nil
}

// awaitRecordedElements keeps a replayed step from acting on whatever has come to stand in its element's position.
func (in *invocation) awaitRecordedElements(ctx context.Context) error {
	if len(in.Fingerprints) == 0 || in.tab == nil {
		return nil
	}
	ctx, cancel := in.timed(ctx)
	defer cancel()
	for {
		err := in.checkFingerprints(ctx)
		if err == nil || time.Until(in.deadline) < lookEvery || !mayPass(err) {
			return err
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return err
		}
	}
}

// mayPass is true of what a page shows while it is still catching up with the step before.
func mayPass(err error) bool {
	return slices.Contains([]fault.Code{fault.TargetChanged, fault.ElementNotFound, fault.AmbiguousSelector, fault.PageUnavailable}, fault.From(err).Code)
}

func (in *invocation) checkFingerprints(ctx context.Context) error {
	for param, recorded := range in.Fingerprints {
		found, err := adapters.Locate.On(ctx, in.tab, adapters.Target{Selector: in.Params.String(param), Frame: in.Params.String("frame")})
		if err != nil {
			return err
		}
		if flow.Fingerprint(found) != recorded {
			return fault.New(fault.TargetChanged, "The element in that position has another name or list row than the one that was recorded.").
				WithHint(`Give the step a selector that names its element, or record it again. To act on whatever is in that position, remove the step's "fingerprints".`)
		}
	}
	return nil
}
