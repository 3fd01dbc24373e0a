package commands_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func procPath(pid int, name string) string { return filepath.Join("/proc", strconv.Itoa(pid), name) }

// listeningSockets lists the addresses, as /proc writes them, on which a process accepts TCP connections.
func listeningSockets(t *testing.T, pid int) []string {
	descriptors, err := filepath.Glob(procPath(pid, "fd/*"))
	Check(t, err)
	held, addresses := map[string]bool{}, []string{}
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		held[target] = true
	}
	ip6, _ := os.ReadFile(procPath(pid, "net/tcp6"))
	for line := range strings.Lines(ReadFile(t, procPath(pid, "net/tcp")) + string(ip6)) {
		const listening = "0A"
		if fields := strings.Fields(line); fields[3] == listening && held["socket:["+fields[9]+"]"] {
			addresses = append(addresses, fields[1])
		}
	}
	return addresses
}

func hasEnded(pid int) bool {
	status, err := os.ReadFile(procPath(pid, "status"))
	return err != nil || strings.Contains(string(status), "zombie")
}

func TestALaunchedBrowserExposesNothingAndGoesWithTheGateway(t *testing.T) {
	withEachBrowser(t, func(t *testing.T, browser launching) {
		// With no locale, as under a service manager.
		g := NewGateway(t).With("LANG=", "LC_ALL=", "LC_CTYPE=")
		g.Home += "-日本語"
		launched := g.OK(browser.args(NewSite(t).Page("<title>Hello</title>") + "?token=secret")...)
		Equal(t, g.Raw("get", "title", launched.At("ref").String()), "Hello")
		pid := launched.At("pid").Int()
		Lacks(t, ReadFile(t, procPath(pid, "cmdline")), "secret")
		Equal(t, listeningSockets(t, pid), "[]")
		Equal(t, len(listeningSockets(t, g.OK("status").At("pid").Int())), 1)

		g.Kill()
		Eventually(t, "the browser has ended", func() bool { return hasEnded(pid) })
	})
}

func TestALaunchedFirefoxRequestsOnlyItsPage(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 100)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case asked <- r.Host:
		default:
		}
		_, _ = io.WriteString(w, "<!doctype html><title>Proxied</title>")
	}))
	defer proxy.Close()
	g := NewGateway(t).With("http_proxy="+proxy.URL, "https_proxy="+proxy.URL, "no_proxy=")
	ref := g.Raw(launching{kind: "firefox"}.args("http://shop.test:8080/")...)
	Equal(t, g.Raw("get", "title", ref), "Proxied")
	g.OK("stop")
	for len(asked) > 0 {
		Equal(t, <-asked, "shop.test:8080")
	}
}

func TestALaunchedFirefoxHasAWindowOnTheCallersDisplay(t *testing.T) {
	t.Parallel()
	g, desktop := NewGateway(t).With("DISPLAY=", "WAYLAND_DISPLAY="), NewDesktop(t)
	launch := []string{"launch", NewSite(t).Page("<title>On the screen</title>"), "--browser", "firefox", "--timeout", "30000"}
	Contains(t, g.Fails("launch_failed", launch...).At("hint"), "--headless")
	g.With(desktop.Env()).OK(launch...)
	desktop.Do("search", "--sync", "--name", "^On the screen")
	Equal(t, g.OK("launch", "--close").At("closed"), 1)
}
