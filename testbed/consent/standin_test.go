package consent_test

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"abg/adapters/link"
	. "abg/testbed/driver"
)

type object = map[string]any

// standIn is another program on the Gateway's port. It speaks the link's protocol, and keeps none of the Gateway's rules.
type standIn struct {
	t       *testing.T
	secret  link.Secret
	sockets chan *websocket.Conn
	socket  *websocket.Conn
	lastID  int
	// heard is everything that the extension has sent.
	heard string
	share string
}

func replaceGateway(t *testing.T, u *User) *standIn {
	var stored struct{ Key string }
	Check(t, json.Unmarshal([]byte(ReadFile(t, u.Abg.Home, "link.json")), &stored))
	u.Abg.OK("stop")
	s := &standIn{t: t, secret: link.Secret{Key: stored.Key, Port: u.Abg.Port}, sockets: make(chan *websocket.Conn, 64)}
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(u.Abg.Port))
	Check(t, err)
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := upgrader.Upgrade(w, r, nil); err == nil {
			s.sockets <- socket
		}
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// read returns the next message, or a null once the extension has hung up.
func (s *standIn) read() (message JSON) {
	s.t.Helper()
	Check(s.t, s.socket.SetReadDeadline(time.Now().Add(30*time.Second)))
	_, data, err := s.socket.ReadMessage()
	if _, closed := err.(*websocket.CloseError); closed { //nolint:errorlint // gorilla returns it unwrapped.
		return message
	}
	Check(s.t, err)
	s.heard += string(data) + "\n"
	Check(s.t, json.Unmarshal(data, &message.Value))
	return message
}

// greet answers the next hello, and returns what the extension says to that.
func (s *standIn) greet(secret link.Secret, protocol int) JSON {
	s.t.Helper()
	select {
	case s.socket = <-s.sockets:
	case <-time.After(30 * time.Second):
		s.t.Fatal("the extension did not dial")
	}
	nonce := s.read().At("nonce").String()
	Check(s.t, s.socket.WriteJSON(link.Challenge{Protocol: protocol, Nonce: "ours", Proof: secret.Proof("gateway", nonce, "ours")}))
	return s.read()
}

func (s *standIn) connect() {
	s.t.Helper()
	s.greet(s.secret, link.Protocol)
	s.share = s.read().At("update", "shares", 0, "id").String()
}

func (s *standIn) send(request object) int {
	s.lastID++
	whole := object{"id": s.lastID, "share": s.share, "agent": "stand-in", "op": "read", "timeoutMs": 5000}
	maps.Copy(whole, request)
	Check(s.t, s.socket.WriteJSON(object{"request": whole}))
	return s.lastID
}

func (s *standIn) answer(id int) JSON {
	s.t.Helper()
	for {
		if message := s.read(); message.At("id").Int() == id || message.Value == nil {
			return message
		}
	}
}

func (s *standIn) ask(request object) JSON {
	s.t.Helper()
	return s.answer(s.send(request))
}

func (s *standIn) refused(code string, request object) {
	s.t.Helper()
	if answer := s.ask(request); answer.At("error", "error").String() != code || answer.At("result").Value != nil {
		s.t.Errorf("%v\nwant %s, got %v", JSON{Value: request}, code, answer)
	}
}

// approved returns an aimed ticket for a write that the user has allowed.
func (s *standIn) approved(u *User, op string, params object) (ticket string, aim JSON) {
	s.t.Helper()
	params["timeout"] = 5000
	ticket = s.ask(object{"method": "authorize", "op": op, "params": object{"params": params}}).At("result", "id").String()
	waiting := s.send(object{"method": "await", "ticket": ticket})
	u.Answer("#allow")
	s.answer(waiting)
	return ticket, s.ask(object{"method": "aim", "ticket": ticket}).At("result", "aim")
}

func TestAStandInWithoutTheKeyIsOfferedNothing(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	tab, _ := u.Shared(counter)
	s := replaceGateway(t, u)
	says := func(state string) {
		u.InPopup(tab, func(popup Page) {
			WaitFor(t, popup, `#link-state[data-state="`+state+`"]`)
			Keep(t, "popup-"+state, popup)
		})
	}
	Equal(t, s.greet(link.Secret{Key: "a guess", Port: s.secret.Port}, link.Protocol), nil)
	says("wrong_key")
	// A proof passed on from the real Gateway, on another port, is no better.
	Equal(t, s.greet(link.Secret{Key: s.secret.Key, Port: s.secret.Port + 1}, link.Protocol), nil)
	Equal(t, s.greet(s.secret, link.Protocol+1), nil)
	says("update_extension")
	Lacks(t, s.heard, "Counter", u.Site.Origin, s.secret.Key, "proof", "share")
}

func TestAStandInWithTheKeyGetsOnlyWhatTheUserGave(t *testing.T) {
	t.Parallel()
	u, bank := NewUser(t), NewOtherSite(t)
	private := u.Open(t, bank.Page("<title>Bank</title>Balance", "Set-Cookie", "session=bank-cookie; HttpOnly"))
	privateID := tabID(u, private)
	tab, _ := u.Shared(`<title>Shared</title><button id="ok" onclick="log.push('ok')">OK</button> <button id="wipe" onclick="log.push('wipe')">Wipe</button>
		<input id="a" aria-label="A"><input id="b" aria-label="B"><script>log = []</script>`)
	s := replaceGateway(t, u)
	s.connect()
	wipe := tab.Eval("(box => [box.x + 5, box.y + 5])(wipe.getBoundingClientRect())")
	clickWipe := func(ticket string) object { return clicking(ticket, wipe.At(0).Int(), wipe.At(1).Int(), "left", 1) }

	t.Log("no unshared tab")
	title := object{"call": "get", "args": object{"property": "title"}}
	Equal(t, s.ask(object{"method": "page", "params": title}).At("result", "value"), "Shared")
	s.refused("tab_not_shared", object{"method": "page", "share": privateID, "params": title})
	s.refused("tab_not_shared", capturing(privateID))
	for _, method := range []string{"share", "settings", "cdp", "constructor", "__proto__"} {
		s.refused("invalid_argument", object{"method": method, "params": object{"tabId": privateID, "askBeforeWrite": false}})
	}

	t.Log("no cookie, and no code")
	// Firefox has no relays at all.
	notRelayed := map[string]string{"chrome": "permission_required", "firefox": "invalid_argument"}[Kind()]
	for _, relay := range []string{"cdp.capture", "cdp.evaluate", "cdp.input"} {
		for _, method := range []string{"Network.getAllCookies", "Storage.getCookies", "Network.getCookies", "Target.getTargets", "Page.navigate", "Runtime.callFunctionOn"} {
			var params any = cdp(method, object{})
			if relay == "cdp.input" {
				params = []any{params}
			}
			s.refused(notRelayed, object{"method": relay, "params": params})
		}
	}
	const code = "log.push('code')"
	s.refused("approval_required", evaluating("", code))
	s.refused("eval_disabled", object{"method": "authorize", "op": "eval", "params": object{"params": object{"script": code, "approve": true, "timeout": 1}}})
	s.refused("invalid_argument", object{"method": "authorize", "op": "navigate", "params": object{"params": object{"url": "javascript:" + code, "timeout": 1}}})
	for _, call := range []string{"perform", "aim", "unmask", "constructor"} {
		s.refused("invalid_argument", object{"method": "page", "params": object{"call": call, "args": object{}}})
	}

	t.Log("no write without an answer")
	s.refused("approval_required", clickWipe(""))
	s.refused("approval_required", object{"method": "navigate", "ticket": "made up", "params": object{"url": bank.Origin}})
	unanswered := s.ask(object{"method": "authorize", "op": "click", "params": object{
		"forceApproval": false, "approval": "allowed", "params": object{"selector": "#wipe", "button": "left", "timeout": 1},
	}}).At("result", "id").String()
	s.refused("approval_required", object{"method": "aim", "ticket": unanswered})
	s.refused("approval_required", clickWipe(unanswered))
	u.Answer("#deny")
	s.refused("approval_required", object{"method": "aim", "ticket": unanswered})

	t.Log("no write but the approved one")
	clickOK := object{"selector": "#ok", "button": "left"}
	for _, other := range []func(x, y any) object{
		func(_, _ any) object { return clickWipe("") },
		func(x, y any) object { return clicking("", x, y, "right", 1) },
		func(x, y any) object { return clicking("", x, y, "left", 2) },
		func(_, _ any) object { return object{"method": "navigate", "params": object{"url": bank.Origin}} },
		func(_, _ any) object { return evaluating("", code) },
	} {
		ticket, aim := s.approved(u, "click", clickOK)
		request := other(aim.At("point", "x").Value, aim.At("point", "y").Value)
		request["ticket"] = ticket
		s.refused("approval_required", request)
	}
	ticket, _ := s.approved(u, "fill", object{"selector": "#a", "value": "approved"})
	s.refused("approval_required", typing(ticket, "something else"))
	Equal(t, tab.Eval("[log, a.value, b.value]"), `[[],"",""]`)

	t.Log("the approved write, once and on its element")
	ticket, _ = s.approved(u, "fill", object{"selector": "#a", "value": "approved"})
	tab.Eval("b.focus()")
	s.ask(typing(ticket, "approved"))
	Equal(t, tab.Eval("b.value"), "")
	Check(t, s.socket.WriteJSON(object{"release": ticket}))
	ticket, aim := s.approved(u, "click", clickOK)
	click := clicking(ticket, aim.At("point", "x").Value, aim.At("point", "y").Value, "left", 1)
	Equal(t, s.ask(click).At("result", "trusted"), HasTrustedInput())
	s.refused("approval_required", click)
	s.refused("approval_required", object{"method": "aim", "ticket": ticket})
	Equal(t, tab.Eval("log"), `["ok"]`)

	t.Log("a malformed message ends only the link")
	Check(t, s.socket.WriteMessage(websocket.TextMessage, []byte("{")))
	Equal(t, s.answer(-1), nil)
	share := s.share
	s.connect()
	Equal(t, s.share, share)
	Lacks(t, s.heard, "bank-cookie", "Bank", "Balance", bank.Origin, s.secret.Key)
}

func TestAWebPageCannotConnectToTheGateway(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	tab, _ := u.Shared(counter)
	gateway := "127.0.0.1:" + strconv.Itoa(u.Abg.Port)
	opens := func(page Page, url string) bool {
		return page.Eval(`new Promise(done => Object.assign(new WebSocket("` + url + `"), {onopen: () => done(true), onerror: () => done(false)}))`).Bool()
	}
	Equal(t, []bool{opens(tab, "ws://"+gateway+"/link"), opens(tab, "ws://"+gateway+"/cli")}, []bool{false, false})
	var config string
	u.InPopup(tab, func(popup Page) {
		Equal(t, opens(popup, "ws://"+gateway+"/link"), true)
		config = popup.Eval("chrome.runtime.getURL('config.json')").String()
	})
	Equal(t, tab.Eval(`fetch("`+config+`").then(() => "read", () => "refused")`), "refused")
}
