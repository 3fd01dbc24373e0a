package gateway

import (
	"context"
	"time"

	"abg/adapters"
	"abg/gateway/internal/predicate"
)

const networkQuietMs = 500

func wait(ctx context.Context, in *invocation) (_ any, err error) {
	args := adapters.WaitArgs{
		Target: in.target(), Hidden: in.Params.Bool("hidden"), Load: in.Params.String("load"), Ms: in.Params.Int("ms"),
		Text: in.Params.String("text"), URL: in.Params.String("url"),
	}
	if in.Params.Has("fn") {
		if args.Predicate, err = predicate.Parse(in.Params.String("fn")); err != nil {
			return nil, err
		}
	}
	if args.Load == "networkidle" {
		args.Load = "load"
		if err := in.awaitIdleNetwork(ctx); err != nil {
			return nil, err
		}
	}
	// The pause is the browser's to take, since that ends it with the share or the link.
	in.deadline = in.deadline.Add(time.Duration(args.Ms) * time.Millisecond)
	ctx, cancel := in.timed(in.untimed)
	defer cancel()
	_, err = adapters.WaitFor.On(ctx, in.tab, args)
	return actionResult{OK: true}, err
}

func (in *invocation) awaitIdleNetwork(ctx context.Context) error {
	if _, err := adapters.WaitFor.On(ctx, in.tab, adapters.WaitArgs{Load: "load"}); err != nil {
		return err
	}
	_, err := in.tab.(adapters.Traffic).Idle(ctx, adapters.IdleArgs{QuietMs: networkQuietMs})
	return err
}
