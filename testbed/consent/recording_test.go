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
	options := object{"mic": false, "out": "/a.webm"}
	s.denied(u, s.asks(performing("record start", options)))
	s.refused("not_recording", object{"method": "videoChunk", "params": false})

	// Nor as a step of a batch that the user has allowed.
	s.allowBatch(u, "batch", object{"share": s.share, "op": "record start", "params": options})
	s.denied(u, s.asks(inBatch("batch", performing("record start", options))))
	u.InPopup(tab, func(popup Page) { Equal(t, popup.Eval("chrome.tabCapture.getCapturedTabs()"), "[]") })
}
