// Package commands_test covers the command line and the Gateway's doors, mostly without a browser.
package commands_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "abg/testbed/driver"
)

func TestStatusStartsNothingAndOtherCommandsDo(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	Equal(t, g.OK("status").At("running"), false)
	Equal(t, g.OK("stop").At("running"), false)
	g.Fails("invalid_argument", "click", "t1")
	if _, err := os.Stat(g.Home); err == nil {
		t.Error("the state folder was made")
	}
	Equal(t, g.OK("tabs"), "[]")
	status := g.OK("status")
	Equal(t, status.At("running"), true)
	Equal(t, g.OK("start").At("pid"), status.At("pid"))
	g.OK("setup")
	for _, name := range []string{".", "gateway.sock", "audit.jsonl", "audit.head", "link.json", "endpoint.json", "extensions/chrome"} {
		info, err := os.Stat(filepath.Join(g.Home, name))
		Check(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	g.OK("stop")
	Equal(t, g.OK("status").At("running"), false)
}

func TestCommandsThatStartItAtOnceGetOneGateway(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	g.OK("start")
	g.Kill() // It leaves its socket behind.
	var commands []*Command
	for range 8 {
		commands = append(commands, g.Start("start"))
	}
	pids := map[int]bool{}
	for _, command := range commands {
		pids[command.Result().OK().At("pid").Int()] = true
	}
	Equal(t, len(pids), 1)
}

func TestTheForegroundGatewayStopsOnASignal(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	service := g.Start("start", "--foreground")
	Eventually(t, "it runs", func() bool { return g.OK("status").At("pid").Int() == service.Process.Pid })
	Equal(t, g.Fails("gateway_not_running", "start", "--foreground").At("reason"), "already_running")
	Check(t, service.Process.Signal(syscall.SIGTERM))
	Equal(t, service.Result().Exit, 0)
}

func TestATakenPort(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	squatter, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(g.Port))
	Check(t, err)
	failure := g.Fails("gateway_not_running", "tabs")
	Equal(t, failure.At("reason"), "port_in_use")
	Contains(t, failure, strconv.Itoa(g.Port), "ABG_PORT")
	Check(t, squatter.Close())
	g.OK("tabs")
	g.With("ABG_PORT=eighty").Fails("invalid_argument", "tabs")
}

func TestAPathTooLongForASocketUsesTheWebSocket(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	g.Home = filepath.Join(g.Home, strings.Repeat("長い名前 ", 12))
	g.OK("tabs")
	first := ReadFile(t, g.Home, "endpoint.json")
	Contains(t, ReadFile(t, g.Home, "gateway.log"), "loopback WebSocket")
	g.Fails("tab_not_shared", "read", "t1")
	g.OK("stop")
	Equal(t, g.OK("status").At("running"), false)
	g.OK("start")
	if ReadFile(t, g.Home, "endpoint.json") == first {
		t.Error("the token did not change")
	}
}

func TestTheDevelopmentPortHasItsOwnState(t *testing.T) {
	t.Parallel()
	user := TempDir(t)
	Check(t, os.Mkdir(filepath.Join(user, ".abg-dev"), 0o700))
	picture := WriteFile(t, "picture.png", "")
	Check(t, os.WriteFile(filepath.Join(user, ".abg-dev", "latest-screenshot"), []byte(picture), 0o600))
	// --latest only reads the state folder, so this touches neither of the real ports.
	g := NewGateway(t).With("HOME="+user, "ABG_HOME=")
	Equal(t, g.With("ABG_PORT=8766").OK("screenshot", "--latest").At("path"), picture)
	g.With("ABG_PORT=").Fails("invalid_argument", "screenshot", "--latest")
}

func TestDamagedStateIsNamedAndKept(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{"shares.json": `{"v":99}`, "link.json": "not JSON"} {
		g := NewGateway(t)
		Check(t, os.MkdirAll(g.Home, 0o700))
		Check(t, os.WriteFile(filepath.Join(g.Home, name), []byte(content), 0o600))
		Contains(t, g.Fails("gateway_not_running", "tabs").At("message"), name)
		Equal(t, ReadFile(t, g.Home, name), content)
	}
}

func TestLostStateIsRecoveredAsTheHintsSay(t *testing.T) {
	t.Parallel()
	g := setUp(t)
	launch := []string{"launch", "--headless", "--timeout", "30000"}
	old := g.Raw(launch...)
	g.Fails("tab_not_shared", "read", "t900")
	g.OK("stop")
	for _, name := range []string{"shares.json", "audit.head"} {
		Check(t, os.Truncate(filepath.Join(g.Home, name), 20))
	}
	checks := diagnose(t, g, "fail state, fail audit")
	Contains(t, checks["state"], "shares.json", "move that file away")
	Contains(t, checks["audit"], "audit.head", "abg audit repair")
	Check(t, os.Remove(filepath.Join(g.Home, "shares.json")))
	g.OK("start")
	Contains(t, ReadFile(t, g.Home, "shares.json"), `"lastRef":1`)
	Equal(t, []string{old, g.Raw(launch...)}, []string{"t1", "t2"})
	g.Fails("tab_not_shared", "read", old)

	Contains(t, g.Fails("audit_corrupt", "audit", "verify").At("message"), "audit.head is damaged")
	Equal(t, g.OK("audit", "repair").At("repaired"), true)
	g.OK("audit", "verify")
	Equal(t, g.OK("audit").Where("action", "recover").At(0, "reason"), "head_damaged")
	g.OK("stop")
	diagnose(t, g, "")
	for _, name := range []string{"remote.json", "plugin-state.json"} {
		Check(t, os.WriteFile(filepath.Join(g.Home, name), []byte("{"), 0o600))
		Contains(t, diagnose(t, g, "fail state")["state"], name)
		Check(t, os.Remove(filepath.Join(g.Home, name)))
	}
}

func TestAuditVerifyNamesTheRowThatWasChanged(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	for _, ref := range []string{"t1", "t2", "t3"} {
		g.Fails("tab_not_shared", "read", ref)
	}
	Equal(t, g.OK("audit", "verify"), `{"ok":true,"rows":3}`)
	Equal(t, g.OK("audit", "--lines", "2").At(0, "ref"), "t2")
	log := filepath.Join(g.Home, "audit.jsonl")
	Check(t, os.WriteFile(log, []byte(strings.Replace(ReadFile(t, log), `"t2"`, `"t9"`, 1)), 0o600))
	Contains(t, g.Fails("audit_corrupt", "audit", "verify").At("message"), "row 2 ")
}

func TestTheClientLinksNothingHeavy(t *testing.T) {
	t.Parallel()
	modules, err := exec.Command("go", "version", "-m", Program("abg")).Output()
	Check(t, err)
	Contains(t, string(modules), "cobra")
	Lacks(t, string(modules), "cdproto", "websocket", "tailscale", "goja", "sqlite")
}
