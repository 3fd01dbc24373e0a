// Package record has the handlers that save a recording of a tab.
package record

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/audit"
	"abg/gateway/internal/call"
	"abg/gateway/internal/recording"
)

// lastChunkTime is how long a Gateway that is stopping waits for the end of a recording.
const lastChunkTime = 2 * time.Second

// Recorder holds the one recording, from its start until `record stop` has reported it or another starts.
type Recorder struct {
	Audit audit.Sink
	Log   *slog.Logger

	starting sync.Mutex
	current  atomic.Pointer[recording.Recording]
}

func (r *Recorder) refuseIfRecording() error {
	if current := r.current.Load(); current != nil && current.Status().Recording {
		return fault.New(fault.AlreadyRecording, "%s is being recorded.", current.Status().Ref).WithNext("abg record stop")
	}
	return nil
}

// Handlers returns the operations on a recording that are not writes.
func (r *Recorder) Handlers() call.Handlers {
	return call.Handlers{"record stop": r.stopRecording, "record status": r.recordingStatus}
}

// Stop ends the recording, if there is one, as the Gateway stops.
func (r *Recorder) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), lastChunkTime)
	defer cancel()
	if current := r.current.Load(); current != nil {
		_ = current.Stop(ctx) // The file plays as it is.
	}
}

func requireLocalCaller(in *call.Invocation) error {
	if in.Caller.Local {
		return nil
	}
	return fault.New(fault.PermissionRequired, "A recording is saved on the Gateway's own machine, and can be controlled only there.").
		WithHint("Ask the user to run it there.")
}

// MayStart refuses what would fail anyway, before the user is asked.
func (r *Recorder) MayStart(in *call.Invocation) error {
	if err := requireLocalCaller(in); err != nil {
		return err
	}
	if err := r.refuseIfRecording(); err != nil {
		return err
	}
	return recording.CheckPath(in.Params.String("out"))
}

// Save begins to save the video that the browser has started to record.
func (r *Recorder) Save(ctx context.Context, in *call.Invocation, _ adapters.WriteResult) (any, error) {
	r.starting.Lock()
	defer r.starting.Unlock()
	// Another browser may have been allowed first.
	if err := r.refuseIfRecording(); err != nil {
		_, _ = in.Tab.VideoChunk(ctx, true)
		return nil, err
	}
	options := adapters.RecordOptions{Mic: in.Params.Bool("mic"), Out: in.Params.String("out")}
	row := audit.Row{Action: "record end", Agent: in.Row.Agent, Ref: in.Row.Ref, TabID: in.Row.TabID, Origin: in.Row.Origin}
	started, err := recording.Save(ctx, in.Tab, in.Share.Ref, options, func(status recording.Status) { r.logRecordingEnd(row, status) })
	if err != nil {
		return nil, err
	}
	r.current.Store(started)
	return recordingResult{true, started.Status()}, nil
}

type recordingResult struct {
	OK bool `json:"ok"`
	recording.Status
}

func (r *Recorder) logRecordingEnd(row audit.Row, status recording.Status) {
	row.Outcome, row.Reason = audit.OK, status.Reason
	row.Note("bytes", status.Bytes)
	row.Note("durationMs", status.DurationMs)
	if _, err := r.Audit.Append(row); err != nil {
		r.Log.Error("the end of a recording was not logged", "ref", row.Ref, "error", err)
	}
}

func (r *Recorder) stopRecording(ctx context.Context, in *call.Invocation) (any, error) {
	if err := requireLocalCaller(in); err != nil {
		return nil, err
	}
	current := r.current.Load()
	if current == nil {
		return nil, fault.New(fault.NotRecording, "Nothing is being recorded.")
	}
	if err := current.Stop(ctx); err != nil {
		return nil, err
	}
	r.current.CompareAndSwap(current, nil)
	status := current.Status()
	in.Row.Ref = status.Ref
	in.Row.Note("bytes", status.Bytes)
	if status.Reason == recording.WriteFailed {
		return nil, fault.New(fault.ActionFailed, "%s", status.Warning).
			WithHint(status.Path + " holds the first part. Free some disk space before you record again.")
	}
	return recordingResult{true, status}, nil
}

func (r *Recorder) recordingStatus(_ context.Context, in *call.Invocation) (any, error) {
	if err := requireLocalCaller(in); err != nil {
		return nil, err
	}
	if current := r.current.Load(); current != nil {
		return current.Status(), nil
	}
	return map[string]bool{"recording": false}, nil
}
