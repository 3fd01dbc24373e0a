package adapters

// RecordOptions is the recording that the user is asked about.
type RecordOptions struct {
	Mic bool   `json:"mic"`
	Out string `json:"out"`
}

// VideoChunk is a part of a live WebM stream.
type VideoChunk struct {
	Data []byte `json:"data"`
	// Ended says why no more will follow.
	Ended string `json:"ended,omitempty"`
}
