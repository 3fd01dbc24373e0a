package gateway

import (
	"context"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

// clientHandlers refuse the operations that only the caller's side can answer.
func clientHandlers() map[string]handler {
	handlers := map[string]handler{}
	for _, op := range ops.All() {
		if op.Client {
			handlers[op.Name] = func(context.Context, *invocation) (any, error) {
				return nil, fault.New(fault.InvalidArgument, "`%s` is not sent to a Gateway.", op.Name).WithHint("Use the abg command.")
			}
		}
	}
	return handlers
}
