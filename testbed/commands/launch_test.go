package commands_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

// launching is a kind of browser to launch.
type launching struct{ kind, variable, profileFolder string }

func (b launching) args(more ...string) []string {
	return append([]string{"launch", "--browser", b.kind, "--headless", "--timeout", "30000"}, more...)
}

func withEachBrowser(t *testing.T, test func(*testing.T, launching)) {
	t.Parallel()
	for _, browser := range []launching{{"chrome", "ABG_BROWSER", "work"}, {"firefox", "ABG_FIREFOX", "work.firefox"}} {
		t.Run(browser.kind, func(t *testing.T) {
			t.Parallel()
			test(t, browser)
		})
	}
}

func TestLaunchGivesAUsableIsolatedBrowser(t *testing.T) { withEachBrowser(t, launchIsUsable) }

func launchIsUsable(t *testing.T, browser launching) {
	g, site := NewGateway(t).With("ABG_AGENT=launcher"), NewSite(t)
	file := site.Page("kept", "Content-Disposition", "attachment; filename=report.txt")
	page := site.Page(`<title>日本語 <&> $(x)</title><button onclick="this.textContent = 'Pressed'">Press</button>
		<a href="` + file + `" download="report.txt">Save</a>`)
	launched := g.OK(browser.args(page)...)
	ref := launched.At("ref").String()
	Equal(t, g.Run("get", "title", ref).Stdout, `{"value":"日本語 <&> $(x)"}`+"\n")
	g.OK("click", ref, "--selector", "button")
	Equal(t, g.Raw("get", "text", ref, "button"), "Pressed")
	Equal(t, g.Screenshot(ref).Bounds().Dx(), 1280)
	g.Fails("eval_disabled", "eval", ref, "--script", "return 1")
	tabs := g.OK("tabs")
	Equal(t, []any{len(tabs.List()), tabs.At(0, "accessMode").Value, tabs.At(0, "tabId").Value}, []any{1, "all_tabs", launched.At("tabId").Value})
	Equal(t, g.OK("capabilities", ref).At("operations").Where("name", "eval").At(0), `{"class":"eval","name":"eval","supported":true}`)
	Equal(t, g.OK("capabilities").At("browsers").Where("browser", browser.kind).At(0), g.OK("capabilities", ref))
	Contains(t, g.Run("__complete", "get", "text", "").Stdout, ref+"\t日本語 x\n")
	Contains(t, g.Run("__complete", "get", "").Stdout, "editable-value\n")

	var saved []string
	for range 2 {
		Lacks(t, g.OK("click", ref, "--selector", "a"), "loading")
		saved = append(saved, g.OK("download", ref, "--wait").At("downloads", -1, "path").String())
	}

	// No one could open a frame here.
	g.OK("navigate", ref, site.Page(`<body style="margin: 0"><iframe src="`+NewOtherSite(t).Page(`<body style="background: #f00">Inside<input type=password value=hunter2>`)+`"></iframe>`))
	Equal(t, g.OK("frames", ref).At("frames", 0, "accessible"), true)
	Equal(t, g.Raw("get", "text", ref, "body", "--frame", "@f1"), "Inside")
	g.Fails("secret_field", "get", "value", ref, "input", "--frame", "@f1")
	Equal(t, g.Screenshot(ref).Colour(100, 100), "#ff0000")

	blank := g.OK(browser.args("--allow-eval")...).At("ref").String()
	g.OK("navigate", blank, page)
	Equal(t, g.OK("eval", blank, "--script", "return document.body.innerText").At("value"), "Press Save")

	Equal(t, g.OK("launch", "--close").At("closed"), 2)
	Contains(t, g.Fails("tab_not_shared", "read", ref).At("reason"), "_closed")
	left, _ := os.ReadDir(filepath.Join(g.Home, "temporary"))
	Equal(t, len(left), 0)
	kept, _ := filepath.Glob(filepath.Join(g.Home, "downloads", "*", "*"))
	slices.Sort(saved)
	Equal(t, kept, saved)
	Equal(t, ReadFile(t, saved[0])+ReadFile(t, saved[1]), "<!doctype html>kept<!doctype html>kept")
}

func TestANamedProfileKeepsItsStateAndItsSwitches(t *testing.T) {
	withEachBrowser(t, namedProfileIsKept)
}

func namedProfileIsKept(t *testing.T, browser launching) {
	g, site := NewGateway(t), NewSite(t)
	page := site.Page(`<script>document.title = localStorage.visits = +(localStorage.visits ?? 0) + 1</script>`)
	launch := browser.args(page, "--profile", "Work", "--allow-eval")
	ref := g.Raw(launch...)
	g.OK("eval", ref, "--script", "return 1")
	Contains(t, g.Fails("launch_failed", launch...).At("nextCommand"), "--close")
	g.OK("get", "title", ref)
	g.OK("stop")

	// The user opens the same profile, and switches eval off in its popup.
	dir := filepath.Join(g.Home, "profiles", browser.profileFolder)
	g.OK("start")
	u := NewUserOf(t, g, Options{Kind: browser.kind, Profile: filepath.Join(dir, "browser"), Extension: filepath.Join(dir, "extension")})
	settings := u.Visit("Settings")
	if u.Firefox() != nil {
		u.Flip(settings, "#allow-eval") // Without its permission, it shows as off.
	}
	u.Flip(settings, "#allow-eval")
	u.Browser.(interface{ Close() }).Close()

	ref = g.Raw(launch...)
	Equal(t, g.Raw("get", "title", ref), "2")
	g.Fails("eval_disabled", "eval", ref, "--script", "return 1")
}

func TestANamedProfileGetsTheNewWorkerAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	dir := filepath.Join(g.Home, "profiles", "work")
	extension, version := filepath.Join(dir, "extension"), func() JSON { return g.OK("status").At("extensions", -1, "version") }
	Check(t, os.CopyFS(extension, os.DirFS(g.OK("setup").At("extensions", "chrome").String())))
	older := strings.Replace(ReadFile(t, extension, "background.js"), "chrome.runtime.getManifest().version", `"0.0.1"`, 1)
	Check(t, os.WriteFile(filepath.Join(extension, "background.js"), []byte(older), 0o600))
	u := NewUserOf(t, g, Options{Kind: "chrome", Profile: filepath.Join(dir, "browser"), Extension: extension})
	Eventually(t, "the older worker has connected", func() bool { return version().String() == "0.0.1" })
	u.Browser.(interface{ Close() }).Close()

	g.OK("launch", "--headless", "--profile", "work", NewSite(t).Page("Home"))
	Equal(t, version(), g.OK("status").At("version"))
}

func TestLaunchFailuresAndADeadBrowser(t *testing.T) { withEachBrowser(t, launchFailsPlainly) }

func launchFailsPlainly(t *testing.T, browser launching) {
	g := NewGateway(t)
	g.Fails("navigation_failed", browser.args("http://127.0.0.1:"+strconv.Itoa(FreePort(t)))...)
	Equal(t, g.OK("status").At("extensionCount"), 0)

	site := NewSite(t)
	launched := g.OK(browser.args(site.Page("Hello"))...)
	ref := launched.At("ref").String()
	waiting := g.Start("wait", ref, "--selector", "#never", "--timeout", "60000")
	Kill(t, launched.At("pid").Int())
	waiting.Result().Fails("browser_disconnected")
	g.Fails("browser_disconnected", "click", ref, "--selector", "body")
	Equal(t, g.OK("tabs"), "[]")

	g.OK("stop")
	Contains(t, g.With(browser.variable+"=no-such-browser").Fails("launch_failed", browser.args()...).At("message"), browser.variable)

	g.OK("stop")
	dir := TempDir(t)
	placeScript(t, dir, "broken", "echo 'libxyz.so is missing' >&2; exit 1")
	Contains(t, g.With(browser.variable+"="+filepath.Join(dir, "broken")).Fails("launch_failed", browser.args()...).At("message"), "libxyz.so")
	left, _ := os.ReadDir(filepath.Join(g.Home, "temporary"))
	Equal(t, len(left), 0)
}

func TestStopDoesNotWaitForAFirefoxThatNeverStarts(t *testing.T) {
	t.Parallel()
	dir := TempDir(t)
	placeScript(t, dir, "stuck", `touch "$0.started"; exec sleep 600`)
	g := NewGateway(t).With("ABG_FIREFOX=" + filepath.Join(dir, "stuck"))
	launch := g.Start("launch", "--browser", "firefox", "--headless", "--timeout", "600000")
	Eventually(t, "the program runs", func() bool { _, err := os.Stat(filepath.Join(dir, "stuck.started")); return err == nil })
	g.OK("stop")
	launch.Result().Fails("launch_failed")
}
