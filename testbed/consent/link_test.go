package consent_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"abg/adapters/link"
	. "abg/testbed/driver"
)

// relayTo passes the stand-in's link on to a real Gateway. The function that it returns gives what that has sent since.
func (s *standIn) relayTo(g *Gateway) (sent func() []string) {
	t := s.t
	g.OK("start")
	var stored struct{ Key string }
	Check(t, json.Unmarshal([]byte(ReadFile(t, g.Home, "link.json")), &stored))
	browser := s.greet(s.secret, link.Protocol).At("browser").Value
	gateway, _, err := websocket.DefaultDialer.Dial("ws://127.0.0.1:"+strconv.Itoa(g.Port)+"/link", http.Header{"Origin": {"chrome-extension://relay"}})
	Check(t, err)
	t.Cleanup(func() { _ = gateway.Close() })
	var challenge link.Challenge
	Check(t, gateway.WriteJSON(link.Hello{Protocol: link.Protocol, Nonce: "n"}))
	Check(t, gateway.ReadJSON(&challenge))
	Check(t, gateway.WriteJSON(object{"proof": link.Secret{Key: stored.Key, Port: g.Port}.Proof("extension", "n", challenge.Nonce), "browser": browser}))

	var mu sync.Mutex
	var commands []string
	pass := func(from, to *websocket.Conn, note func([]byte)) {
		for kind, data, err := from.ReadMessage(); err == nil; kind, data, err = from.ReadMessage() {
			note(data)
			_ = to.WriteMessage(kind, data)
		}
	}
	go pass(s.socket, gateway, func([]byte) {})
	go pass(gateway, s.socket, func(data []byte) {
		var command link.Command
		mu.Lock()
		defer mu.Unlock()
		switch _ = json.Unmarshal(data, &command); {
		case command.Request != nil:
			commands = append(commands, command.Request.Method)
		case command.Proceed != "":
			commands = append(commands, "proceed")
		case command.Refs == nil && command.PairedDevices == nil:
			commands = append(commands, string(data))
		}
	})
	return func() (since []string) {
		mu.Lock()
		defer mu.Unlock()
		since, commands = commands, nil
		return since
	}
}

func TestAClickIsOneRequestAndAnApprovalAddsAProceed(t *testing.T) {
	t.Parallel()
	u, g := NewUser(t), NewGateway(t)
	tab, _ := u.Shared(counter)
	sent := replaceGateway(t, u).relayTo(g)
	Eventually(t, "the tab is offered", func() bool { return len(g.OK("tabs").List()) == 1 })
	click := []string{"click", "t1", "--selector", "#add"}

	asked := g.Start(click...)
	u.Answer("#allow")
	asked.Result().OK()
	Equal(t, sent(), `["perform","proceed"]`)

	u.Flip(tab, "#ask-before-write")
	g.OK(click...)
	Equal(t, sent(), `["perform"]`)
	Equal(t, tab.Eval("clicks"), 2)
}

// Only Chrome keeps an unpacked extension.
func TestSetupUpdatesTheExtensionInPlace(t *testing.T) {
	t.Parallel()
	u := NewUser(t, Options{Kind: "chrome"})
	tab := u.Visit(counter)
	u.Flip(tab, "#ask-before-write")
	profile := u.Abg.OK("status").At("extensions", 0, "id")
	worker := filepath.Join(u.Abg.OK("setup").At("extensions", "chrome").String(), "background.js")
	current := ReadFile(t, worker)
	Check(t, os.WriteFile(worker, []byte("// An older build"), 0o600))

	u.Abg.OK("stop")
	u.Abg.OK("setup")
	Equal(t, ReadFile(t, worker) == current, true)
	u.StopWorker(t)
	u.Abg.OK("click", u.Share(tab), "--selector", "#add")
	Equal(t, u.Abg.OK("status").At("extensions", 0, "id"), profile)
}
