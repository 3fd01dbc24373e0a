package doctor

import (
	"encoding/json"
	"slices"
	"time"

	"abg/adapters/fault"
	"abg/gateway/local"
	"abg/gateway/ops"
)

// hopsTime lets a tailnet node start, and outlasts the forwarder's own patience, so that it can name the broken hop.
const hopsTime = 25 * time.Second

// hop is one step of the way to another machine's Gateway, with the reasons for which it breaks.
type hop struct {
	name, whole string
	reasons     []string
}

// checkHops follows a call to the Gateway that this machine has joined. It starts the forwarder for that.
func checkHops(home local.Home, timeout time.Duration) (checks []Check) {
	var status gateway
	conn, err := home.Connect()
	if err == nil {
		defer conn.Close()
		var reply local.Reply
		if reply, err = conn.Call(local.Request{Op: "status", Params: ops.Params{"timeout": float64(max(timeout, hopsTime).Milliseconds())}}, nil, func(bool) {}); err == nil {
			err = json.Unmarshal(reply.Result, &status)
		}
	}
	hops := []hop{
		{"forwarder", "This machine's side answers.", nil},
		{"network", "The Gateway's address is reached.", []string{"tailnet_down", "unreachable"}},
		{"certificate", "It has the key that the offer pinned.", []string{"wrong_certificate"}},
		{"grant", "This machine is paired as an agent.", []string{"revoked", "other_node", "unknown_node", "bad_token", "out_of_scope", "rate_limited"}},
	}
	broken := len(hops)
	if err != nil {
		broken = max(0, slices.IndexFunc(hops, func(h hop) bool { return slices.Contains(h.reasons, fault.From(err).Reason) }))
	}
	for i, hop := range hops {
		check := OK.saying("%s", hop.whole)
		if i == broken {
			check = Fail.because(fault.From(err))
		} else if i > broken {
			check = Skipped.saying("An earlier hop is broken.")
		}
		checks = append(checks, check.named(hop.name))
	}
	if err != nil {
		return checks
	}
	connection := OK.saying("Browsers that are connected to the Gateway: %d.", len(status.Extensions))
	if len(status.Extensions) == 0 {
		connection = Fail.saying("No browser is connected to the Gateway.").withFix("Run `abg doctor` on the Gateway's machine.")
	}
	return append(checks, connection.named("connection"))
}
