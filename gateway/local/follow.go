package local

import (
	"context"
	"encoding/json"
	"time"

	"abg/adapters/fault"
)

// Follow makes a request that has no end of its own, and passes on its progress. When the context ends it asks the
// Gateway to finish, and so gets all the progress that there was, and the result.
func (c Conn) Follow(ctx context.Context, request Request, progress func(json.RawMessage) error) (Reply, error) {
	request.Protocol = Protocol
	encoder, decoder := json.NewEncoder(c.stream), json.NewDecoder(c.stream)
	if err := encoder.Encode(request); err != nil {
		return Reply{}, fault.New(fault.GatewayNotRunning, "The Gateway did not take the request: %v.", err)
	}
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(slack, c.Close)
		_ = encoder.Encode(Part{Finish: true}) // A broken stream shows at the next read.
	})()
	for {
		var reply Reply
		switch err := decoder.Decode(&reply); {
		case err != nil:
			return reply, unanswered(request, ctx.Err() != nil)
		case reply.Error != nil:
			return reply, reply.Error
		case reply.Progress == nil:
			return reply, nil
		}
		if err := progress(reply.Progress); err != nil {
			return reply, err
		}
	}
}
