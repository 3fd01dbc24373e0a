package gateway

import (
	"context"

	"abg/adapters"
	"abg/gateway/internal/call"
)

// askForValue gets the user's consent to a read that needs it, and returns the function that gives the permit up. A policy
// that only allows reading gives no credentials.
func askForValue(ctx context.Context, in *call.Invocation) (release func(), err error) {
	read := adapters.ValueRead{
		What: in.Operation.Reveals(in.Params), Target: in.Target(), URL: in.Params.String("url"), ForceApproval: in.Policy.ForceApproval,
	}
	tab, permit := in.Tab, ""
	release = func() {
		if permit != "" {
			tab.Release(permit)
		}
	}
	switch {
	case read.What != adapters.Credentials && (read.What == "" || !in.Policy.AskToReveal):
		return release, nil
	case read.What == adapters.Credentials && in.Policy.ReadOnly:
		return release, call.ReadOnlyCaller()
	case read.What == adapters.Credentials:
		read.Property, read.Name = in.Params.String("property"), in.Params.String("name")
	}
	timed, cancel := in.Timed(ctx)
	defer cancel()
	running, err := tab.AskForValue(timed, read, &permit)
	if err != nil {
		return release, err
	}
	defer running.Cancel()
	_, err = in.Await(running, func() {})
	return release, err
}
