// Package admin has the handlers for the Gateway itself: its status, shares, log, launched browsers and devices.
package admin

import (
	"context"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/call"
	"abg/gateway/internal/shares"
	"abg/gateway/ops"
)

// Admin holds the installation. Host and Pairing are nil where the Gateway is not on the user's machine.
type Admin struct {
	Host    Host
	Pairing Pairing
	Kinds   map[string]adapters.Adapter
	Shares  *shares.Registry
}

// Handlers returns the operations on the Gateway itself, its shares, its log and its devices.
func (a *Admin) Handlers() call.Handlers {
	all := call.Handlers{
		"status": a.status, "start": a.status, "stop": a.stop, "setup": a.setup, "launch": a.launch,
		"tabs": a.tabs, "inspect": a.inspect, "capabilities": a.capabilities, "raise": raise, "revoke": revoke,
		"audit": newestRows, "audit verify": verifyAudit, "audit repair": repairAudit, "activity": activity,
		"pair offer": a.offerPairing, "pair list": a.listPaired, "pair revoke": a.revokePaired,
	}
	for _, op := range ops.All() {
		if op.Client {
			all[op.Name] = answeredByClient
		}
	}
	return all
}

func answeredByClient(_ context.Context, in *call.Invocation) (any, error) {
	return nil, fault.New(fault.InvalidArgument, "`%s` is not sent to a Gateway.", in.Operation.Name).WithHint("Use the abg command.")
}
