package gateway

import (
	"context"

	"abg/adapters"
)

func wait(ctx context.Context, in *invocation) (any, error) {
	_, err := adapters.WaitFor.On(ctx, in.tab, adapters.WaitArgs{Target: in.target(), Hidden: in.Params.Bool("hidden")})
	return actionResult{OK: true}, err
}
