package chrome

import (
	"context"

	"abg/adapters"
)

// Idle implements adapters.Traffic.
func (t tab) Idle(ctx context.Context, args adapters.IdleArgs) (waited bool, err error) {
	err = t.Ask(ctx, "idle", args, &waited)
	return waited, err
}
