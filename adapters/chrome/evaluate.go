package chrome

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"

	"abg/adapters"
)

// Evaluate implements adapters.Evaluator. The extension wraps the script itself, in a check of the origin.
func (t tab) Evaluate(ctx context.Context, ticket adapters.Ticket, script string) ([]byte, error) {
	var value json.RawMessage
	err := t.Spend(ctx, ticket, "cdp.evaluate", command(runtime.Evaluate, runtime.EvaluateParams{Expression: script}), &value)
	return value, err
}
