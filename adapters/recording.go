package adapters

import "context"

// Recorder is a Tab that can be recorded as video.
type Recorder interface {
	StartRecording(ctx context.Context, ticket Ticket, take Take) error
	// Footage waits for the next part of the recording. With last, it ends the recording and gives the rest.
	Footage(ctx context.Context, last bool) (Footage, error)
}

// Take is the recording that the user is asked about.
type Take struct {
	Mic bool   `json:"mic"`
	Out string `json:"out"`
}

// Footage is a part of a live WebM stream.
type Footage struct {
	Data []byte `json:"data"`
	// Ended says why no more will follow.
	Ended string `json:"ended,omitempty"`
}
