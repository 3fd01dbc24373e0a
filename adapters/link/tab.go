package link

import (
	"context"
	"errors"

	"abg/adapters"
	"abg/adapters/fault"
)

// Tab is the primitives that need only the page runtime and the extension APIs that all browsers have. Its input
// is untrusted. A browser's package embeds it, adds Capture, and overrides what that browser does better.
type Tab struct {
	Conn  *Conn
	Scope adapters.Scope
}

// Ask makes a request that changes nothing in the page.
func (t Tab) Ask(ctx context.Context, method string, params, result any) error {
	_, err := t.Conn.call(ctx, Request{Scope: t.Scope, Method: method, Params: params}, result)
	return err
}

// Spend makes the request that a ticket permits. If it is sent and no answer comes, its outcome is unknown.
func (t Tab) Spend(ctx context.Context, ticket adapters.Ticket, method string, params, result any) error {
	sent, err := t.Conn.call(ctx, Request{Scope: t.Scope, Method: method, Ticket: ticket.ID, Params: params}, result)
	unanswered := errors.Is(err, fault.BrowserDisconnected) || errors.Is(err, context.DeadlineExceeded) ||
		errors.Is(err, context.Canceled)
	if sent && unanswered {
		return fault.New(fault.OutcomeUnknown, "The write was sent, but no answer came. %s", fault.From(err).Message)
	}
	return err
}

// Call implements adapters.Tab.
func (t Tab) Call(ctx context.Context, name string, args, result any) error {
	return t.Ask(ctx, "page", PageRequest{name, args}, result)
}

// Authorize implements adapters.Consent.
func (t Tab) Authorize(ctx context.Context, write adapters.Write) (ticket adapters.Ticket, err error) {
	err = t.Ask(ctx, "authorize", write, &ticket)
	return ticket, err
}

// Rehearse implements adapters.Consent.
func (t Tab) Rehearse(ctx context.Context, write adapters.Write) (element adapters.ElementRef, err error) {
	err = t.Ask(ctx, "rehearse", write, &element)
	return element, err
}

// Propose implements adapters.Consent.
func (t Tab) Propose(ctx context.Context, plan adapters.Plan) (ticket adapters.Ticket, err error) {
	err = t.Ask(ctx, "propose", plan, &ticket)
	return ticket, err
}

// Stage implements adapters.Tab.
func (t Tab) Stage(ctx context.Context, ticket adapters.Ticket, chunk adapters.Chunk) error {
	return t.StageAs(ctx, ticket, chunk)
}

// StageAs is Stage for an extension that takes chunks in a form of its own.
func (t Tab) StageAs(ctx context.Context, ticket adapters.Ticket, chunk any) error {
	_, err := t.Conn.call(ctx, Request{Scope: t.Scope, Method: "stage", Ticket: ticket.ID, Params: chunk}, new(struct{}))
	return err
}

// Frames implements adapters.Tab.
func (t Tab) Frames(ctx context.Context) (frames []adapters.Frame, err error) {
	err = t.Ask(ctx, "frames", nil, &frames)
	return frames, err
}

// Access implements adapters.Tab.
func (t Tab) Access(ctx context.Context, query adapters.AccessQuery) (access adapters.Access, err error) {
	err = t.Ask(ctx, "access", query, &access)
	return access, err
}

// Await implements adapters.Consent.
func (t Tab) Await(ctx context.Context, ticket adapters.Ticket) (adapters.Ticket, error) {
	return t.advance(ctx, ticket, "await")
}

// Aim implements adapters.Consent.
func (t Tab) Aim(ctx context.Context, ticket adapters.Ticket) (adapters.Ticket, error) {
	return t.advance(ctx, ticket, "aim")
}

func (t Tab) advance(ctx context.Context, ticket adapters.Ticket, method string) (adapters.Ticket, error) {
	_, err := t.Conn.call(ctx, Request{Scope: t.Scope, Method: method, Ticket: ticket.ID}, &ticket)
	return ticket, err
}

// Release implements adapters.Consent.
func (t Tab) Release(ticket adapters.Ticket) { t.Conn.notify(Command{Release: ticket.ID}) }

// Pointer implements adapters.Tab.
func (t Tab) Pointer(ctx context.Context, ticket adapters.Ticket, events []adapters.PointerEvent) (adapters.Effects, error) {
	return t.Act(ctx, ticket, "pointer", events)
}

// Keyboard implements adapters.Tab.
func (t Tab) Keyboard(ctx context.Context, ticket adapters.Ticket, events []adapters.KeyEvent) (adapters.Effects, error) {
	return t.Act(ctx, ticket, "keyboard", events)
}

// Edit implements adapters.Tab.
func (t Tab) Edit(ctx context.Context, ticket adapters.Ticket, edit adapters.Edit) (adapters.Effects, error) {
	return t.Act(ctx, ticket, "edit", edit)
}

// Navigate implements adapters.Tab.
func (t Tab) Navigate(ctx context.Context, ticket adapters.Ticket, journey adapters.Journey) (adapters.Effects, error) {
	return t.Act(ctx, ticket, "navigate", journey)
}

// Act is Spend for a method that answers with Effects.
func (t Tab) Act(ctx context.Context, ticket adapters.Ticket, method string, params any) (effects adapters.Effects, err error) {
	err = t.Spend(ctx, ticket, method, params, &effects)
	return effects, err
}

// Raise implements adapters.Tab.
func (t Tab) Raise(ctx context.Context) error { return t.Ask(ctx, "raise", nil, new(struct{})) }

// Revoke implements adapters.Tab.
func (t Tab) Revoke(ctx context.Context) error { return t.Ask(ctx, "revoke", nil, new(struct{})) }
