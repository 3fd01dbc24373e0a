package gateway

import (
	"context"
	"errors"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/audit"
)

// approvalBackstop is a little more than the extension gives the user, in case the extension itself goes silent.
const approvalBackstop = 65 * time.Second

// write logs a write, gets its ticket, and runs it in its turn.
func (g *Gateway) write(ctx context.Context, in *invocation) (value any, err error) {
	if in.Policy.ReadOnly {
		return nil, fault.New(fault.PermissionRequired, "This caller may only read.")
	}
	if err := in.logPending(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil && in.ticket.ID != "" {
			in.tab.Release(in.ticket)
		}
	}()
	run := func(ctx context.Context) (err error) {
		value, err = g.handlers[in.op.Name](ctx, in)
		return err
	}

	err = in.inTurn(ctx, func(ctx context.Context) error {
		write := adapters.Write{Params: in.Params, ForceApproval: in.Policy.ForceApproval}
		if err := in.hold(in.tab.Authorize(ctx, write)); err != nil || in.ticket.Approval.Outcome == adapters.Pending {
			return err
		}
		return run(ctx)
	})
	if err != nil || in.ticket.Approval.Outcome != adapters.Pending {
		return value, err
	}
	// The turn is given up while the user thinks, so that an open question holds up no other write.
	if err := in.awaitApproval(ctx); err != nil {
		return nil, err
	}
	err = in.inTurn(ctx, func(ctx context.Context) error {
		if err := in.hold(in.tab.Aim(ctx, in.ticket)); err != nil {
			return err
		}
		return run(ctx)
	})
	return value, err
}

func (in *invocation) logPending() (err error) {
	if in.row.Completes == 0 {
		in.row.Outcome = audit.Pending
		in.row.Completes, err = in.Audit.Append(in.row)
	}
	return err
}

// hold keeps the ticket as it now stands.
func (in *invocation) hold(ticket adapters.Ticket, err error) error {
	if err == nil {
		in.ticket, in.row.Approval = ticket, &ticket.Approval
	}
	return err
}

// inTurn runs step once no other write is running in the tab.
func (in *invocation) inTurn(ctx context.Context, step func(context.Context) error) error {
	ctx, cancel := in.timed(ctx)
	defer cancel()
	late := time.NewTimer(time.Until(in.deadline))
	defer late.Stop()
	select {
	case in.share.Turn <- struct{}{}:
		defer func() { <-in.share.Turn }()
		return step(ctx)
	case <-late.C:
		return fault.New(fault.Timeout, "Earlier writes to %s took all the time. This one did not run.", in.share.Ref)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (in *invocation) awaitApproval(ctx context.Context) error {
	if asking := in.Caller.Asking; asking != nil {
		asking(true)
		defer asking(false)
	}
	asked := time.Now()
	ctx, cancel := context.WithTimeout(ctx, approvalBackstop)
	defer cancel()
	err := in.hold(in.tab.Await(ctx, in.ticket))
	in.deadline = in.deadline.Add(time.Since(asked))
	switch {
	case errors.Is(err, fault.ApprovalDenied):
		in.row.Approval.Outcome = adapters.Denied
	case errors.Is(err, fault.ApprovalTimeout):
		in.row.Approval.Outcome = adapters.Unanswered
	case err != nil:
		in.row.Approval.Outcome = adapters.Withdrawn
	}
	return err
}

// land sends input until it lands. Input that missed was stopped in the page, so aiming again repeats nothing.
func (in *invocation) land(ctx context.Context, send func(adapters.Aim) (adapters.Effects, error)) (any, error) {
	for {
		if in.ticket.Aim == nil {
			return nil, fault.New(fault.Internal, "The extension gave no aim for `%s`.", in.op.Name)
		}
		effects, err := send(*in.ticket.Aim)
		if err != nil || !effects.Missed {
			return actionResult{true, &in.ticket.Aim.Element, &effects.Trusted, effects.SetOff, effects.Field}, err
		}
		if err := in.hold(in.tab.Aim(ctx, in.ticket)); err != nil {
			return nil, err
		}
	}
}
