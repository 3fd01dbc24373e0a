package commands_test

import (
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

// login is a user whose PATH has nothing but a stand-in systemctl, which notes its calls and fails one verb.
type login struct {
	*Gateway
	t         *testing.T
	user, bin string
}

func newLogin(t *testing.T) login {
	l := login{NewGateway(t), t, TempDir(t), TempDir(t)}
	l.Env = append(l.Env, "HOME="+l.user, "XDG_CONFIG_HOME=", "PATH="+l.bin)
	placeScript(t, l.bin, "systemctl", `echo "$*" >> "$0.calls"; [ "$2" != "$FAILING" ] || { echo "It refuses to $2" >&2; exit 1; }`)
	return l
}

func (l login) calls() string {
	calls, _ := os.ReadFile(filepath.Join(l.bin, "systemctl.calls"))
	return string(calls)
}

func (l login) units() []string {
	names, err := fs.Glob(os.DirFS(l.user), ".config/systemd/user/*")
	Check(l.t, err)
	return names
}

// setting reads a unit's values as systemd does, where an unknown specifier or variable is lost.
func setting(unit, key string) (values []string) {
	for _, match := range regexp.MustCompile(`(?m)^`+key+`=(.*)`).FindAllStringSubmatch(unit, -1) {
		values = append(values, regexp.MustCompile(`%(%)|%.`).ReplaceAllString(match[1], "$1"))
	}
	return values
}

func words(line string) (words []string) {
	for _, word := range regexp.MustCompile(`"(\\.|[^"\\])*"|\S+`).FindAllString(line, -1) {
		if unquoted, err := strconv.Unquote(word); err == nil {
			word = unquoted
		}
		words = append(words, word)
	}
	return words
}

// startUnit runs a unit's ExecStart with nothing but its own environment.
func startUnit(t *testing.T, unit string) *exec.Cmd {
	line := words(regexp.MustCompile(`\$(\$)|\$\{\w+\}`).ReplaceAllString(setting(unit, "ExecStart")[0], "$1"))
	cmd := exec.CommandContext(t.Context(), line[0], line[1:]...)
	cmd.Env = words(strings.Join(setting(unit, "Environment"), " "))
	Check(t, cmd.Start())
	return cmd
}

func TestAServiceRunsTheGatewayFromAwkwardPathsUntilItIsStopped(t *testing.T) {
	t.Parallel()
	const awkward = ` 5%h ${x} $y "q" 'a' &\n 日`
	l := newLogin(t)
	l.Home += awkward
	programs := filepath.Join(TempDir(t), awkward)
	placeProgram(t, Program("abg"), programs)
	placeProgram(t, Program("abgd"), programs)

	result := startFrom(t, programs, l.With("LANG=C.UTF-8"), "setup", "--service")
	Eventually(t, "systemctl is told to start it", func() bool { return strings.Contains(l.calls(), "--user start") })
	unit := ReadFile(t, l.user, l.units()[0])
	running := startUnit(t, unit)
	setup := result()
	name := setup.At("service", "name").String()
	Equal(t, setup.At("service", "started"), true)
	Equal(t, setup.At("extensions", "chrome"), filepath.Join(l.Home, "extensions", "chrome"))
	Equal(t, l.calls(), "--user show-environment\n--user daemon-reload\n--user enable "+name+"\n--user start "+name+"\n")
	Equal(t, setting(unit, "StandardError"), []string{"append:" + filepath.Join(l.Home, "gateway.log")})
	Contains(t, setting(unit, "Environment"), "LANG=C.UTF-8")
	status := l.OK("status")
	Equal(t, []JSON{status.At("pid"), status.At("port")}, []int{running.Process.Pid, l.Port})

	l.OK("stop")
	Check(t, running.Wait())
	Equal(t, setting(unit, "Restart"), []string{"on-failure"})

	Equal(t, l.OK("setup", "--remove-service").At("removed"), true)
	Contains(t, l.calls(), "--user disable "+name+"\n--user daemon-reload\n")
	Equal(t, len(l.units()), 0)
	Equal(t, l.OK("setup", "--remove-service").At("removed"), false)
	Equal(t, l.OK("status").At("running"), false)
}

func TestAServiceLeavesARunningGatewayAlone(t *testing.T) {
	t.Parallel()
	l := newLogin(t)
	pid := l.OK("start").At("pid")
	service := l.OK("setup", "--service").At("service")
	Equal(t, service.At("started"), false)
	Lacks(t, l.calls(), "start")
	unit := ReadFile(t, service.At("path").String())

	l.With("FAILING=enable", "ABG_PORT="+strconv.Itoa(FreePort(t))).Fails("service_failed", "setup", "--service")
	Equal(t, ReadFile(t, service.At("path").String()), unit)

	// A login that finds it running must not be tried again for ever.
	second := startUnit(t, unit)
	_ = second.Wait()
	Equal(t, second.ProcessState.ExitCode(), words(setting(unit, "RestartPreventExitStatus")[0])[0])

	Equal(t, l.With("PATH=").OK("setup", "--remove-service").At("removed"), true)
	Equal(t, l.OK("status").At("pid"), pid)
}

func TestAServiceThatCannotBeHadLeavesNothing(t *testing.T) {
	t.Parallel()
	l := newLogin(t)
	for _, env := range []string{"PATH=" + TempDir(t), "FAILING=show-environment"} {
		Equal(t, l.With(env).Fails("service_failed", "setup", "--service").At("reason"), "no_service_manager")
	}
	Contains(t, l.With("ABG_HOME="+l.Home+"\nExecStart=x").Fails("service_failed", "setup", "--service"), "control character")
	l.Fails("invalid_argument", "setup", "--service", "--remove-service")
	if _, err := os.Stat(l.Home); err == nil {
		t.Error("the state folder was made")
	}

	squatter, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(l.Port))
	Check(t, err)
	Equal(t, l.Fails("gateway_not_running", "setup", "--service").At("reason"), "port_in_use")
	Check(t, squatter.Close())
	for verb, cause := range map[string]string{"enable": "refuses to enable", "start": "refuses to start", "": "no Gateway answers"} {
		Contains(t, l.With("FAILING="+verb).Fails("service_failed", "setup", "--service", "--timeout", "1000"), cause)
		Equal(t, len(l.units()), 0)
		l.OK("stop")
	}
}

func TestAServiceOfTheUsersOwnIsKept(t *testing.T) {
	t.Parallel()
	l := newLogin(t)
	l.Home = filepath.Join(l.user, ".abg")
	own := filepath.Join(l.user, ".config", "systemd", "user", "abg.service")
	Check(t, os.MkdirAll(filepath.Dir(own), 0o700))
	Check(t, os.WriteFile(own, []byte("[Unit]"), 0o600))
	for _, flag := range []string{"--service", "--remove-service"} {
		Contains(t, l.Fails("service_failed", "setup", flag), "not written by abg")
	}
	Equal(t, ReadFile(t, own), "[Unit]")
}
