package pairing

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "abg/testbed/driver"
	"abg/testbed/tailnet"
)

func TestARemoteAgentDoesTheMainJobOverTheTailnet(t *testing.T) {
	t.Parallel()
	network := tailnet.New(t, tailnet.AnyNode)
	u := NewUser(t)
	agent := NewGateway(t)
	device := u.Admit(agent, network.Offer(u.Abg, "--scopes", "agent"), "--control-url", network.URL, "--name", "builder")
	Equal(t, agent.OK("status").At("pid"), u.Abg.OK("status").At("pid"))
	Equal(t, agent.OK("tabs"), "[]")

	tab, ref := u.Shared(counter + `<input id=file type=file>`)
	Contains(t, agent.Raw("snapshot", ref), "Add to basket")
	click := agent.With("ABG_AGENT=shopper").Start("click", ref, "--selector", "#add")
	window := u.Approval(t)
	Contains(t, TextOf(window, "body"), "builder: shopper", "Paired device")
	Keep(t, "approval-paired", window)
	AnswerIn(t, window, "#allow")
	click.Result().OK()
	Equal(t, tab.Eval("count"), 1)
	Equal(t, u.Abg.OK("audit").Where("action", "click").At(0, "details", "device"), device)

	// A local caller's allowance is not for a paired one of the same name.
	hover := u.Abg.With("ABG_AGENT=builder: shopper").Start("hover", ref, "--selector", "#add")
	Lacks(t, u.Answer("#allow-for-a-while"), "Paired device")
	hover.Result().OK()
	click = agent.With("ABG_AGENT=shopper").Start("click", ref, "--selector", "#add")
	u.Answer("#deny")
	click.Result().Fails("approval_denied")

	content := strings.Repeat("0123456789", 300_000)
	upload := agent.Start("upload", ref, "--selector", "#file", "--file", WriteFile(t, "report.txt", content))
	u.Answer("#allow")
	upload.Result().OK()
	Equal(t, tab.Eval(`file.files[0].text().then((text) => text === "0123456789".repeat(300000))`), true)
	picture := agent.OK("screenshot", ref).At("path").String()
	Contains(t, picture, agent.Home)
	Decode(t, []byte(ReadFile(t, picture)))

	server := exec.Command(Program("abg"), "mcp-server")
	server.Env = agent.Environ()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "editor"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	Check(t, err)
	defer session.Close()
	title, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "abg_cli", Arguments: map[string]any{"args": []string{"get", "title", ref}}})
	Check(t, err)
	Contains(t, title.Content[0].(*mcp.TextContent).Text, "Private title")

	plugin := filepath.Dir(WriteFile(t, "index.js", `abg.registerCommand("ping", () => 1)`))
	for _, args := range [][]string{
		{"launch", "--headless"}, {"setup"}, {"pair", "list"}, {"pair", "revoke", device}, {"pair", "offer", "--lan", "127.0.0.1:1"},
		{"plugin", "install", plugin, "--yes"}, {"stream", "enable", ref}, {"record", "start", ref}, {"record", "stop"}, {"record", "status"},
	} {
		agent.Fails("permission_required", args...)
	}
	agent.OK("stop")
	Equal(t, u.Abg.OK("status").At("running"), true)
	Equal(t, agent.OK("doctor").At("checks").Where("name", "grant").At(0, "status"), "ok")
	u.Abg.OK("stop")
	u.Abg.OK("start")
	Eventually(t, "the node is back after a restart", func() bool { return agent.Run("get", "title", ref).Exit == 0 })

	click, window = agent.Start("click", ref, "--selector", "#add"), u.Approval(t)
	u.Abg.OK("pair", "revoke", device)
	Equal(t, click.Result().Fails("permission_required").At("reason"), "revoked")
	Eventually(t, "its approval has been withdrawn", window.Closed)
	Equal(t, tab.Eval("count"), 1)
}

func TestAJoinedMachineNamesTheHopThatIsBroken(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	agent := NewGateway(t)
	offer := u.Abg.OfferOnLAN("--scopes", "agent,approval")
	address := offer.At("url").String()
	brokenHop := func() string {
		t.Helper()
		return decoded(t, agent.Run("doctor").Stdout).At("checks").Where("status", "fail").At(0, "name").String()
	}

	whole, _, _ := strings.Cut(address, "&")
	Contains(t, agent.Fails("invalid_argument", "pair", "join", whole).At("hint"), "quotes")
	Equal(t, agent.Fails("pairing_failed", "pair", "join", whole+"&pin=another").At("reason"), "wrong_certificate")
	Equal(t, u.Abg.Fails("pairing_failed", "pair", "join", address).At("reason"), "already_running")
	wrongKey := agent.With("TS_AUTHKEY=wrong").Fails("pairing_failed", "pair", "join", address, "--control-url", tailnet.New(t).URL)
	Contains(t, wrongKey.At("message"), "invalid authkey")
	agent.Fails("invalid_argument", "pair", "leave")
	device := u.Admit(agent, offer)
	Equal(t, u.Abg.OK("pair", "list").At("devices", 0, "scopes"), []string{"agent"})
	Equal(t, agent.Fails("pairing_failed", "pair", "join", address).At("reason"), "already_joined")
	Equal(t, brokenHop(), "")

	tab, ref := u.Shared(counter)
	writes := []*Command{
		agent.Start("click", ref, "--selector", "#add"), agent.Start("find", "text", ref, "Add to basket", "click"),
		agent.Start("batch", WriteFile(t, "steps.json", `[["click","`+ref+`","--selector","#add"]]`)),
	}
	Eventually(t, "the Gateway has all three", func() bool { return len(u.Abg.OK("audit").Where("outcome", "pending").List()) == len(writes) })
	u.Abg.Kill()
	for _, write := range writes {
		write.Result().Fails("outcome_unknown")
	}
	Equal(t, agent.Fails("gateway_not_running", "click", ref, "--selector", "#add").At("reason"), "unreachable")
	Equal(t, brokenHop(), "network")
	u.Abg.OK("start")
	Eventually(t, "the grant has outlasted the restart", func() bool { return agent.Run("get", "title", ref).Exit == 0 })
	Equal(t, tab.Eval("window.count ?? 0"), 0)

	// Another offer keeps the listener up.
	offer = u.Abg.OK("pair", "offer", "--scopes", "agent")
	u.Abg.OK("pair", "revoke", device)
	Equal(t, agent.Fails("permission_required", "tabs").At("reason"), "revoked")
	Equal(t, brokenHop(), "grant")
	Equal(t, agent.OK("pair", "leave").At("revoked"), true)

	u.Admit(agent, offer)
	Equal(t, agent.OK("pair", "leave").At("revoked"), true)
	Equal(t, u.Abg.OK("pair", "list").At("devices"), "[]")
	Equal(t, agent.OK("status").At("running"), false)
}

func TestAnOfferIsConfirmedInTheBrowserThatItNames(t *testing.T) {
	t.Parallel()
	first := NewUser(t)
	second := UserAt(t, first.Abg, Options{})
	_, ref := second.Shared(counter)
	profile := first.Abg.OK("tabs").Where("ref", ref).At(0, "profileId").String()
	first.Abg.Fails("browser_disconnected", "pair", "offer", "--lan", "127.0.0.1:1", "--profile", "absent")
	agent := NewGateway(t)
	second.Admit(agent, first.Abg.OfferOnLAN("--scopes", "agent", "--profile", profile))
	Equal(t, agent.Raw("get", "title", ref), "Private title")
}
