package read

import (
	"context"
	"time"

	"abg/adapters"
	"abg/gateway/internal/call"
	"abg/gateway/internal/predicate"
)

const networkQuietMs = 500

func wait(ctx context.Context, in *call.Invocation) (_ any, err error) {
	args := adapters.WaitArgs{
		Target: in.Target(), Hidden: in.Params.Bool("hidden"), Load: in.Params.String("load"), Ms: in.Params.Int("ms"),
		Text: in.Params.String("text"), URL: in.Params.String("url"),
	}
	if in.Params.Has("fn") {
		if args.Predicate, err = predicate.Parse(in.Params.String("fn")); err != nil {
			return nil, err
		}
	}
	if args.Load == "networkidle" {
		args.Load = "load"
		if err := awaitIdleNetwork(ctx, in); err != nil {
			return nil, err
		}
	}
	// The pause is the browser's to take, since that ends it with the share or the link.
	in.Deadline = in.Deadline.Add(time.Duration(args.Ms) * time.Millisecond)
	ctx, cancel := in.Timed(in.Untimed)
	defer cancel()
	_, err = adapters.WaitFor.On(ctx, in.Tab, args)
	return call.ActionResult{OK: true}, err
}

func awaitIdleNetwork(ctx context.Context, in *call.Invocation) error {
	if _, err := adapters.WaitFor.On(ctx, in.Tab, adapters.WaitArgs{Load: "load"}); err != nil {
		return err
	}
	_, err := in.Tab.Idle(ctx, adapters.IdleArgs{QuietMs: networkQuietMs})
	return err
}
