package gateway

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/audit"
	"abg/gateway/internal/recording"
)

// lastFootageTime is how long a Gateway that is stopping waits for the end of a recording.
const lastFootageTime = 2 * time.Second

// studio holds the one recording, from its start until `record stop` has reported it or another starts.
type studio struct {
	starting sync.Mutex
	current  atomic.Pointer[recording.Recording]
}

func (s *studio) refuseIfRecording() error {
	if current := s.current.Load(); current != nil && current.Status().Recording {
		return fault.New(fault.AlreadyRecording, "%s is being recorded.", current.Status().Ref).WithNext("abg record stop")
	}
	return nil
}

func (s *studio) stop(patience time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if current := s.current.Load(); current != nil {
		_ = current.Stop(ctx) // The file plays as it is.
	}
}

func refuseRecordingFromAfar(in *invocation) error {
	if in.Caller.Local {
		return nil
	}
	return fault.New(fault.PermissionRequired, "A recording is saved on the Gateway's own machine, and can be controlled only there.").
		WithHint("Ask the user to run it there.")
}

// mayRecord refuses what would fail anyway, before the user is asked.
func (g *Gateway) mayRecord(in *invocation) error {
	if err := refuseRecordingFromAfar(in); err != nil {
		return err
	}
	if err := g.studio.refuseIfRecording(); err != nil {
		return err
	}
	return recording.CheckPath(in.Params.String("out"))
}

func (g *Gateway) startRecording(ctx context.Context, in *invocation) (any, error) {
	g.studio.starting.Lock()
	defer g.studio.starting.Unlock()
	if err := g.studio.refuseIfRecording(); err != nil {
		return nil, err
	}
	source, take := in.tab.(adapters.Recorder), adapters.Take{Mic: in.Params.Bool("mic"), Out: in.Params.String("out")}
	if err := source.StartRecording(ctx, in.ticket, take); err != nil {
		return nil, err
	}
	row := audit.Row{Action: "record end", Agent: in.row.Agent, Ref: in.row.Ref, TabID: in.row.TabID, Origin: in.row.Origin}
	started, err := recording.Save(ctx, source, in.share.Ref, take, func(status recording.Status) { g.logRecordingEnd(row, status) })
	if err != nil {
		return nil, err
	}
	g.studio.current.Store(started)
	return recordingResult{true, started.Status()}, nil
}

type recordingResult struct {
	OK bool `json:"ok"`
	recording.Status
}

func (g *Gateway) logRecordingEnd(row audit.Row, status recording.Status) {
	row.Outcome, row.Reason = audit.OK, status.Reason
	row.Note("bytes", status.Bytes)
	row.Note("durationMs", status.DurationMs)
	if _, err := g.config.Audit.Append(row); err != nil {
		g.config.Log.Error("the end of a recording was not logged", "ref", row.Ref, "error", err)
	}
}

func (g *Gateway) stopRecording(ctx context.Context, in *invocation) (any, error) {
	if err := refuseRecordingFromAfar(in); err != nil {
		return nil, err
	}
	current := g.studio.current.Load()
	if current == nil {
		return nil, fault.New(fault.NotRecording, "Nothing is being recorded.")
	}
	if err := current.Stop(ctx); err != nil {
		return nil, err
	}
	g.studio.current.CompareAndSwap(current, nil)
	status := current.Status()
	in.row.Ref = status.Ref
	in.row.Note("bytes", status.Bytes)
	if status.Reason == recording.WriteFailed {
		return nil, fault.New(fault.ActionFailed, "%s", status.Warning).
			WithHint(status.Path + " holds the first part. Free some disk space before you record again.")
	}
	return recordingResult{true, status}, nil
}

func (g *Gateway) recordingStatus(_ context.Context, in *invocation) (any, error) {
	if err := refuseRecordingFromAfar(in); err != nil {
		return nil, err
	}
	if current := g.studio.current.Load(); current != nil {
		return current.Status(), nil
	}
	return map[string]bool{"recording": false}, nil
}
