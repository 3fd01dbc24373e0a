package chrome

import (
	"context"

	"abg/adapters"
)

// StartRecording implements adapters.Recorder.
func (t tab) StartRecording(ctx context.Context, ticket adapters.Ticket, take adapters.Take) error {
	return t.Spend(ctx, ticket, "record", take, new(struct{}))
}

// Footage implements adapters.Recorder.
func (t tab) Footage(ctx context.Context, last bool) (footage adapters.Footage, err error) {
	err = t.Ask(ctx, "footage", last, &footage)
	return footage, err
}
