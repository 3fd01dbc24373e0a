package automate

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
	"abg/gateway/internal/call"
)

const (
	// locateTime is short, since it only serves a recording and the command has its own wait.
	locateTime = 500 * time.Millisecond
	lookEvery  = 100 * time.Millisecond
)

// RecordForFlows looks at a call's elements while they are still there, if its tab is being recorded. finish is told
// whether the call succeeded.
func (a *Automator) RecordForFlows(in *call.Invocation) (finish func(succeeded bool)) {
	var recordings []*flowRecording
	// The action of a `find` comes through the gate by itself.
	if in.Tab != nil && in.Operation.OnTab() && !in.Operation.Withdraws && (!in.Operation.Finds() || !in.Params.Has("action")) {
		recordings = a.flows.join(in.Share.Ref)
	}
	if recordings == nil {
		return func(bool) {}
	}
	taken := flow.RecordedStep{Op: in.Operation, Params: maps.Clone(in.Params), Locations: map[string]adapters.Location{}}
	for name := range flow.RefParams() {
		if in.Params.Has(name) {
			taken.Locations[name], _ = locate(in, adapters.Target{Ref: in.Params.String(name), Frame: in.Params.String("frame")})
		}
	}
	types := flow.TypedParam(in.Operation, in.Params) != "" || in.Operation.Types
	var before adapters.Location
	var known bool
	if types && in.Operation.Name != "dialog" {
		before, known = locate(in, in.Target())
	}
	return func(succeeded bool) {
		if succeeded && types {
			// The field may only just have appeared, or have shown what it is. What cannot be told counts as secret, and a
			// tab key may have led anywhere.
			after, knownAfter := adapters.Location{}, false
			if in.Operation.Name != "dialog" {
				after, knownAfter = locate(in, in.Target())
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

func locate(in *call.Invocation, target adapters.Target) (found adapters.Location, known bool) {
	defer in.StopClock()()
	ctx, cancel := context.WithTimeout(in.Untimed, locateTime+adapters.AnswerGrace)
	defer cancel()
	found, err := adapters.Locate.On(ctx, in.Share.Adapter.Tab(in.Scope(in.Share)), target)
	return found, err == nil
}

// AwaitRecordedElements keeps a replayed step from acting on whatever has come to stand in its element's position.
func AwaitRecordedElements(ctx context.Context, in *call.Invocation) error {
	if len(in.Fingerprints) == 0 || in.Tab == nil {
		return nil
	}
	ctx, cancel := in.Timed(ctx)
	defer cancel()
	for {
		err := checkFingerprints(ctx, in)
		if err == nil || time.Until(in.Deadline) < lookEvery || !mayPass(err) {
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

func checkFingerprints(ctx context.Context, in *call.Invocation) error {
	for param, recorded := range in.Fingerprints {
		found, err := adapters.Locate.On(ctx, in.Tab, adapters.Target{Selector: in.Params.String(param), Frame: in.Params.String("frame")})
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
