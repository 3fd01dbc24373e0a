package gateway

import (
	"context"
	"errors"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/audit"
	"abg/gateway/ops"
)

// approvalBackstop is a little more than the extension gives the user, in case the extension itself goes silent.
const approvalBackstop = 65 * time.Second

// write logs a write, gets its ticket, and runs it in its turn.
func (g *Gateway) write(ctx context.Context, in *invocation) (value any, err error) {
	if in.Policy.ReadOnly {
		return nil, readOnlyCaller()
	}
	if in.op.Class == ops.Record {
		if err := g.mayRecord(in); err != nil {
			return nil, err
		}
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
		if err = in.syncIfApproved(); err != nil {
			return err
		}
		if err = g.screenAgain(in); err == nil {
			value, err = in.observed(ctx, g.handlers()[in.op.Name])
		}
		return err
	}

	err = in.inTurn(ctx, func(ctx context.Context) error {
		write := adapters.Write{Params: in.Params, ForceApproval: in.Policy.ForceApproval, Plan: in.Plan}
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
	// The user's answer is in the log before the write runs.
	if err := in.logPending(); err != nil {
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

// logPending logs the write as it now stands. Each row of a write replaces the one before.
func (in *invocation) logPending() error {
	in.row.Outcome = audit.Pending
	seq, err := in.Audit.Append(in.row)
	if err == nil {
		in.row.Completes = seq
	}
	return err
}

// syncIfApproved keeps a power cut from losing the row of a write that the user allowed. With approval off, a write
// does not wait for the disk.
func (in *invocation) syncIfApproved() error {
	if approval := in.ticket.Approval; approval.Outcome != adapters.Allowed && approval.Mode != "allowance" {
		return nil
	}
	return in.Audit.Sync()
}

// hold keeps the ticket as it now stands, and refuses an aim that the policy rules out.
func (in *invocation) hold(ticket adapters.Ticket, err error) error {
	if err != nil {
		return err
	}
	in.ticket, in.row.Approval = ticket, &ticket.Approval
	return in.screenAim(ticket.Aim)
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
