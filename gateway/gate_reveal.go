package gateway

import (
	"context"

	"abg/adapters"
)

// askToReveal gets the user's consent to a read that needs it. A policy that only allows reading gives no credentials.
func (in *invocation) askToReveal(ctx context.Context) error {
	disclosure := adapters.Disclosure{
		What: in.op.Reveals(in.Params), Target: in.target(), URL: in.Params.String("url"), ForceApproval: in.Policy.ForceApproval,
	}
	switch {
	case disclosure.What != adapters.Credentials && (disclosure.What == "" || !in.Policy.AskToReveal):
		return nil
	case disclosure.What == adapters.Credentials && in.Policy.ReadOnly:
		return readOnlyCaller()
	case disclosure.What == adapters.Credentials:
		disclosure.Property, disclosure.Name = in.Params.String("property"), in.Params.String("name")
	}
	timed, cancel := in.timed(ctx)
	defer cancel()
	if err := in.hold(in.tab.AskToReveal(timed, disclosure)); err != nil || in.ticket.Approval.Outcome != adapters.Pending {
		return err
	}
	err := in.awaitApproval(ctx)
	if err != nil {
		in.releaseUnused()
	}
	return err
}

func (in *invocation) releaseUnused() {
	if in.ticket.ID != "" {
		in.tab.Release(in.ticket)
	}
}
