package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/audit"
	"abg/gateway/internal/shares"
	"abg/gateway/ops"
)

// Call is one operation, with who asks and under what rules.
type Call struct {
	Op     string
	Params ops.Params
	// Plan is what `batch` gave, if this is one of its steps.
	Plan string
	// Fingerprints tell the elements that a flow's step was recorded on, by the selector's parameter.
	Fingerprints map[string]string
	// Refused is the reason for which the caller's side has refused it already.
	Refused string
	Caller  Caller
	Policy  Policy
	Audit   audit.Sink
}

// Caller is who asks.
type Caller struct {
	// Agent is a label that the caller chose, not an identity.
	Agent string
	// Plugin is the plugin that makes the call for the agent, if one does.
	Plugin string
	// Local is whether the caller is on this machine, and so may change the installation.
	Local bool
	// Device is the paired device that the call comes from, if it does.
	Device string
	// Client is the grant of the Cloud client that the call comes from, if it does.
	Client string
	// Env is the few variables of the caller's that its operation reads.
	Env map[string]string
	// Notice, if set, shows a person something that they must do for the call to go on.
	Notice func(text string)
	// Asking, if set, is told when the call starts and stops waiting for a person.
	Asking func(waiting bool)
	// Progress, if set, takes the news of an endless operation, and Finish is closed when that is to end.
	Progress func(news json.RawMessage)
	Finish   <-chan struct{}
	// Fetch, if set, reads a part of one of the files that the call describes.
	Fetch func(ctx context.Context, file int, offset int64, size int) ([]byte, error)
}

func (c Caller) remote() *adapters.Remote {
	switch {
	case c.Device != "":
		return &adapters.Remote{Kind: adapters.Paired, Grant: c.Device}
	case c.Client != "":
		return &adapters.Remote{Kind: adapters.Cloud, Grant: c.Client}
	}
	return nil
}

// Policy tightens what the user chose in the extension. Nothing in it can loosen that.
type Policy struct {
	ForceApproval bool
	ReadOnly      bool
	// Screen, if set, can refuse an operation whatever its parameters.
	Screen func(*ops.Op) error
	// ScreenOrigin, if set, can refuse the origin of an operation's tab, and an address that it would go to.
	ScreenOrigin func(op *ops.Op, address string) error
	// AskToReveal has reads of field values and response bodies follow the user's switch for writes.
	AskToReveal bool
	// Revision differs whenever the rules do, so that nothing that was read under others is served.
	Revision string
}

// Result is what an operation gives.
type Result struct {
	JSON json.RawMessage
	// File is content for the caller to save on its own side.
	File []byte
}

// invocation is a call on its way through the gate. A handler reaches a browser only through its tab.
type invocation struct {
	Call
	op       *ops.Op
	deadline time.Time
	// untimed ends only when the caller goes away. It is for time that does not count.
	untimed context.Context
	row     audit.Row
	share   shares.Share
	tab     adapters.Tab
	ticket  adapters.Ticket
	file    []byte
}

type handler func(ctx context.Context, in *invocation) (any, error)

// Do is the gate. Every entry point calls it, and no path reaches an adapter around it. Its error is a *fault.Error.
func (g *Gateway) Do(ctx context.Context, call Call) (Result, error) {
	if g.forward != nil {
		if browser, found := g.holder(ctx, &call); found {
			return g.forward(ctx, browser, call)
		}
	}
	call.Caller.Agent = cmp.Or(clip(call.Caller.Agent, maxAgentRunes), "abg")
	callers := ctx
	ctx, taker := adapters.TakeNotes(ctx)
	in := &invocation{Call: call, op: ops.Find(call.Op), untimed: ctx}
	in.row = audit.Row{Action: clip(call.Op, maxAgentRunes), Agent: call.Caller.Agent}
	if call.Caller.Device != "" {
		in.row.Note("device", call.Caller.Device)
	}
	value, err := g.admit(ctx, in)
	var result Result
	if err == nil {
		result, err = encode(value, in.file)
	}
	if err = g.record(in, result, err); err != nil {
		return Result{}, fault.From(err)
	}
	result, notes := withNotes(result, taker.Notes())
	// A plugin's command may give what its own calls got.
	adapters.Note(callers, notes)
	return result, nil
}

func (g *Gateway) admit(ctx context.Context, in *invocation) (value any, err error) {
	if in.Refused != "" {
		return nil, fault.New(fault.PermissionRequired, "It was refused.").WithReason(clip(in.Refused, maxAgentRunes))
	}
	if in.op == nil {
		return nil, fault.New(fault.InvalidArgument, "There is no operation %q.", in.row.Action)
	}
	if screen := in.Policy.Screen; screen != nil {
		if err := screen(in.op); err != nil {
			return nil, err
		}
	}
	if in.Params, err = in.op.Validate(in.Params); err != nil {
		return nil, err
	}
	in.noteParams()
	in.deadline = time.Now().Add(time.Duration(in.Params.Int("timeout")) * time.Millisecond)
	if in.op.Local && !in.Caller.Local {
		return nil, fault.New(fault.PermissionRequired, "`%s` works only on the Gateway's own machine.", in.op.Name).
			WithHint("Ask the user to run it there.")
	}
	value, err = g.attempt(ctx, in)
	// A link that broke is back within moments. Only what has changed nothing and asked no one is tried again.
	if errors.Is(err, fault.BrowserDisconnected) && in.tab != nil && in.ticket.ID == "" {
		g.shares.Drop(in.share.Adapter)
		return g.attempt(ctx, in)
	}
	return value, err
}

func (g *Gateway) attempt(ctx context.Context, in *invocation) (value any, err error) {
	if err := g.bindTab(ctx, in); err != nil {
		return nil, err
	}
	finish := g.takeForFlows(in)
	defer func() {
		value, err = g.screenResult(in, value, err)
		finish(err == nil)
	}()
	if err := in.awaitRecordedElements(ctx); err != nil {
		return nil, err
	}
	if in.op.Writes(in.Params) {
		return g.write(ctx, in)
	}
	if in.op.Reveals != nil {
		if err := in.askToReveal(ctx); err != nil {
			return nil, err
		}
		defer in.releaseUnused()
	}
	ctx, stop := g.whileOpen(ctx, in)
	defer stop()
	ctx, cancel := in.timed(ctx)
	defer cancel()
	return g.handlers()[in.op.Name](ctx, in)
}

// resolve finds the share that a call is for. named is false for a call that is for none.
func (g *Gateway) resolve(ctx context.Context, op *ops.Op, params ops.Params) (share shares.Share, named bool, err error) {
	query := shares.Query{Tab: params.String("tab"), URLGlob: params.String("matchUrl"), TitlePart: params.String("matchTitle")}
	switch {
	case query != shares.Query{}:
		share, err = g.shares.Resolve(ctx, query)
	case op.OfProfile:
		share, err = g.shares.Profile(ctx, params.String("profile"))
	case op.AnyTab:
		share, err = g.shares.Any(ctx)
	default:
		return share, false, nil
	}
	return share, true, err
}

func (g *Gateway) bindTab(ctx context.Context, in *invocation) error {
	ctx, cancel := in.timed(ctx)
	defer cancel()
	share, named, err := g.resolve(ctx, in.op, in.Params)
	if err != nil || !named {
		return err
	}
	in.share = share
	in.tab = in.bind(in.share)
	if err := g.screenCompanion(in); err != nil {
		return err
	}
	if err := in.Policy.admit(in.op, in.Params, in.share); err != nil {
		return err
	}
	return in.screenFrame(ctx)
}

// admit refuses what the policy or the browser rules out for that share.
func (p Policy) admit(op *ops.Op, params ops.Params, share shares.Share) error {
	if p.ScreenOrigin != nil && !op.Withdraws {
		addresses := []string{share.Origin}
		if op.Class != ops.Read {
			addresses = append(addresses, params.String("url"))
		}
		for _, address := range addresses {
			if address == "" {
				continue
			}
			if err := p.ScreenOrigin(op, address); err != nil {
				return err
			}
		}
	}
	return unsupported(op, params, share)
}

func (in *invocation) bind(share shares.Share) adapters.Tab {
	in.row.Ref, in.row.TabID, in.row.Origin = share.Ref, share.TabID, share.Origin
	return share.Adapter.Tab(in.scope(share))
}

func (in *invocation) scope(share shares.Share) adapters.Scope {
	return adapters.Scope{
		ShareID: share.ID, Agent: in.Caller.Agent, Remote: in.Caller.remote(), Op: in.op.Name,
		Withhold: in.Policy.AskToReveal && in.Policy.ForceApproval,
	}
}

func (in *invocation) timed(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithDeadline(ctx, in.deadline.Add(adapters.AnswerGrace))
}

func (in *invocation) target() adapters.Target {
	return adapters.Target{Selector: in.Params.String("selector"), Ref: in.Params.String("ref"), Frame: in.Params.String("frame")}
}

func encode(value any, file []byte) (Result, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return Result{}, err
	}
	if text.Len()+len(file) > fault.MaxMessageBytes {
		return Result{}, fault.OverLimit("result")
	}
	return Result{bytes.TrimSpace(text.Bytes()), file}, nil
}
