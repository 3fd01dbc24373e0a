// Package recording saves a tab's video to a file as it arrives.
package recording

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/webm"
)

// silence is how long a browser may take over one request for video.
const silence = 20 * time.Second

// WriteFailed is the reason of a recording that could not be saved to its end.
const WriteFailed = "write_failed"

// Status is how far a recording has come.
type Status struct {
	Recording  bool   `json:"recording"`
	Ref        string `json:"ref"`
	Path       string `json:"path"`
	Mic        bool   `json:"mic"`
	Bytes      int64  `json:"bytes"`
	DurationMs int64  `json:"durationMs"`
	// Reason is why it ended.
	Reason  string `json:"reason,omitempty"`
	Warning string `json:"warning,omitempty"`
}

// Recording is one that is running or has ended.
type Recording struct {
	source   adapters.Tab
	file     *os.File
	video    *webm.Writer
	stopping atomic.Bool
	done     chan struct{}

	mu     sync.Mutex
	status Status
}

// Save takes over a recording that the browser has started. An existing file is replaced only once the new one is complete.
// ended is called when the file is complete.
func Save(ctx context.Context, source adapters.Tab, ref string, options adapters.RecordOptions, ended func(Status)) (*Recording, error) {
	r := &Recording{source: source, done: make(chan struct{}), status: Status{Recording: true, Ref: ref, Path: options.Out, Mic: options.Mic}}
	first, err := firstChunk(ctx, source)
	if err == nil {
		r.file, err = create(options.Out)
	}
	if err != nil {
		r.abandon()
		return nil, err
	}
	r.video = webm.NewWriter(r.file)
	go func() {
		defer close(r.done)
		r.finish(r.drain(first))
		ended(r.Status())
	}()
	return r, nil
}

func firstChunk(ctx context.Context, source adapters.Tab) (adapters.VideoChunk, error) {
	first, err := source.VideoChunk(ctx, false)
	if errors.Is(err, fault.Timeout) || err == nil && len(first.Data) == 0 {
		err = fault.New(fault.ActionFailed, "The tab gave no picture, so nothing was recorded.").WithHint("Run `abg raise`, and try again.")
	}
	return first, err
}

// Status is safe to call at any time.
func (r *Recording) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status
}

// Stop returns once the file is complete.
func (r *Recording) Stop(ctx context.Context) error {
	r.stopping.Store(true)
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// drain saves video until there is no more, and returns why.
func (r *Recording) drain(chunk adapters.VideoChunk) (reason string) {
	for {
		if r.video.Add(chunk.Data) != nil {
			r.abandon()
			return WriteFailed
		}
		r.update(func(*Status) {})
		if chunk.Ended != "" {
			return chunk.Ended
		}
		var err error
		if chunk, err = r.next(r.stopping.Load()); err != nil {
			r.abandon()
			failure := fault.From(err)
			return cmp.Or(failure.Reason, string(failure.Code))
		}
	}
}

func (r *Recording) next(last bool) (adapters.VideoChunk, error) {
	ctx, cancel := context.WithTimeout(context.Background(), silence)
	defer cancel()
	return r.source.VideoChunk(ctx, last)
}

// abandon keeps a browser from recording what no one saves. One that cannot be reached stops by itself.
func (r *Recording) abandon() { _, _ = r.next(true) }

func (r *Recording) finish(reason string) {
	err := cmp.Or(r.video.Finish(), r.file.Sync(), r.file.Close())
	path := r.file.Name()
	if out := r.Status().Path; err == nil && reason != WriteFailed && r.video.Duration() > 0 && os.Rename(path, out) == nil {
		path = out
	}
	r.update(func(status *Status) {
		status.Recording, status.Reason, status.Path = false, reason, path
		if err != nil {
			status.Reason, status.Warning = WriteFailed, "The file is incomplete: "+err.Error()+"."
		} else if status.DurationMs == 0 {
			status.Warning = "It ended as it began, so the file may not play."
		}
	})
}

func (r *Recording) update(change func(*Status)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status.Bytes, r.status.DurationMs = r.video.Size(), r.video.Duration().Milliseconds()
	change(&r.status)
}
