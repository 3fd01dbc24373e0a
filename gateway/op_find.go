package gateway

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/ops"
)

// findTries is for a page that replaces the match before the action reaches it, as one that enables a button may.
const findTries = 3

func (g *Gateway) find(ctx context.Context, in *invocation) (value any, err error) {
	args := adapters.FindArgs{
		Frame: in.Params.String("frame"), By: cmp.Or(in.Params.String("by"), "nth"), Query: in.Params.String("query"),
		Index: in.Params.Int("index"), Exact: in.Params.Bool("exact"), One: in.Params.Has("action"),
	}
	if in.Params.Has("name") {
		args.Name = new(in.Params.String("name"))
	}
	tab := in.tab
	for range findTries {
		var found adapters.Matches
		if found, err = adapters.Find.On(ctx, tab, args); err != nil || !args.One {
			return found, err
		}
		if len(found.Matches) != 1 {
			return nil, fault.New(fault.Internal, "The extension gave %d matches where one was asked for.", len(found.Matches))
		}
		// Whether an action may be tried again after a broken link is decided on its own way through the gate.
		in.tab = nil
		value, err = g.actOn(in, found.Matches[0].Ref)
		if !errors.Is(err, fault.StaleRef) || time.Now().After(in.deadline) {
			break
		}
	}
	return value, err
}

func (g *Gateway) actOn(in *invocation, ref string) (any, error) {
	op, params := in.Params.String("action"), ops.Params{"tab": in.share.Ref, "ref": ref}
	if op == "text" {
		op, params["property"] = "get", "text"
	}
	maps.Copy(params, in.passOn("frame", "value"))
	if in.Params.Bool("observe") {
		params["observe"] = true
	}
	result, err := g.doFor(in, op, params)
	return result.JSON, err
}

// doFor makes a call of its own on a caller's behalf, in the time that is left, so it is approved and logged like any.
func (g *Gateway) doFor(in *invocation, op string, params ops.Params) (Result, error) {
	params["timeout"] = max(1, int(time.Until(in.deadline).Milliseconds()))
	return g.Do(in.untimed, Call{Op: op, Params: params, Caller: in.Caller, Policy: in.Policy, Audit: in.Audit})
}

// passOn returns those of the named parameters that the call has.
func (in *invocation) passOn(names ...string) ops.Params {
	params := ops.Params{}
	for _, name := range names {
		if in.Params.Has(name) {
			params[name] = in.Params[name]
		}
	}
	return params
}
