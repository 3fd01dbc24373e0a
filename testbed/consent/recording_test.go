package consent_test

import (
	"testing"

	. "abg/testbed/driver"
)

// Only Chrome can capture a tab's video.
func TestAStandInCannotRecordUnasked(t *testing.T) {
	t.Parallel()
	u := NewUser(t, Options{Kind: "chrome"})
	tab, _ := u.Shared(desk)
	u.Flip(tab, "#ask-before-write")
	s := replaceGateway(t, u)
	s.connect()
	take := func(mic bool) object { return object{"mic": mic, "out": "/a.webm"} }
	record := func(ticket string, mic bool) object {
		return object{"method": "record", "ticket": ticket, "params": take(mic)}
	}
	s.refused("approval_required", record("", false))
	s.refused("not_recording", object{"method": "footage", "params": false})

	// Nor as a step of a batch that the user has allowed.
	params := take(false)
	params["timeout"] = 5000
	step := object{"share": s.share, "op": "record start", "params": params}
	s.ask(object{"method": "propose", "params": object{"id": "plan", "steps": []any{step}}})
	waiting := s.send(object{"method": "await", "ticket": "plan"})
	u.Answer("#allow")
	s.answer(waiting)
	pending := s.ask(object{"method": "authorize", "op": "record start", "params": object{"plan": "plan", "params": params}}).At("result")
	Equal(t, pending.At("approval", "outcome"), "pending")
	s.refused("approval_required", record(pending.At("id").String(), false))
	u.Answer("#deny")

	ticket, _ := s.approved(u, "record start", take(false))
	s.refused("approval_required", record(ticket, true))
	u.InPopup(tab, func(popup Page) { Equal(t, popup.Eval("chrome.tabCapture.getCapturedTabs()"), "[]") })
}
