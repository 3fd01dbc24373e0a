package commands_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	. "abg/testbed/driver"
)

func TestLaunchGivesAUsableIsolatedBrowser(t *testing.T) {
	t.Parallel()
	g, site := NewGateway(t).With("ABG_AGENT=launcher"), NewSite(t)
	page := site.Page(`<title>日本語 <&> $(x)</title><button onclick="this.textContent = 'Pressed'">Press</button>`)
	launched := g.OK("launch", page, "--headless", "--timeout", "30000")
	ref := launched.At("ref").String()
	Equal(t, g.Run("get", "title", ref).Stdout, `{"value":"日本語 <&> $(x)"}`+"\n")
	g.OK("click", ref, "--selector", "button")
	Equal(t, g.Raw("get", "text", ref, "button"), "Pressed")
	g.Fails("eval_disabled", "eval", ref, "--script", "return 1")
	tabs := g.OK("tabs")
	Equal(t, []any{len(tabs.List()), tabs.At(0, "accessMode").Value, tabs.At(0, "tabId").Value}, []any{1, "all_tabs", launched.At("tabId").Value})
	Equal(t, g.OK("capabilities", ref).At("operations").Where("name", "eval").At(0), `{"class":"eval","name":"eval","supported":true}`)
	Equal(t, g.OK("capabilities").At("browsers", 0), g.OK("capabilities", ref))
	Contains(t, g.Run("__complete", "get", "text", "").Stdout, ref+"\t日本語 x\n")
	Contains(t, g.Run("__complete", "get", "").Stdout, "editable-value\n")

	blank := g.OK("launch", "--headless", "--allow-eval", "--timeout", "30000").At("ref").String()
	g.OK("navigate", blank, page)
	Equal(t, g.OK("eval", blank, "--script", "return document.body.innerText").At("value"), "Press")

	Equal(t, g.OK("launch", "--close").At("closed"), 2)
	Contains(t, g.Fails("tab_not_shared", "read", ref).At("reason"), "_closed")
	left, _ := os.ReadDir(filepath.Join(g.Home, "temporary"))
	Equal(t, len(left), 0)
}

func TestANamedProfileKeepsItsStateAndItsSwitches(t *testing.T) {
	t.Parallel()
	g, site := NewGateway(t), NewSite(t)
	page := site.Page(`<script>document.title = localStorage.visits = +(localStorage.visits ?? 0) + 1</script>`)
	launch := []string{"launch", page, "--headless", "--profile", "Work", "--allow-eval", "--timeout", "30000"}
	ref := g.Raw(launch...)
	g.OK("eval", ref, "--script", "return 1")
	Contains(t, g.Fails("launch_failed", launch...).At("nextCommand"), "--close")
	g.OK("get", "title", ref)
	g.OK("stop")

	// The user opens the same profile, and switches eval off in its popup.
	dir := filepath.Join(g.Home, "profiles", "work")
	g.OK("start")
	u := NewUserOf(t, g, Options{Profile: filepath.Join(dir, "browser"), Extension: filepath.Join(dir, "extension")})
	u.Flip(u.Visit("Settings"), "#allow-eval")
	u.Browser.(*Chrome).Close()

	ref = g.Raw(launch...)
	Equal(t, g.Raw("get", "title", ref), "2")
	g.Fails("eval_disabled", "eval", ref, "--script", "return 1")
}

func TestLaunchFailuresAndADeadBrowser(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	g.Fails("navigation_failed", "launch", "http://127.0.0.1:"+strconv.Itoa(FreePort(t)), "--headless", "--timeout", "30000")
	Equal(t, g.OK("status").At("extensionCount"), 0)

	site := NewSite(t)
	launched := g.OK("launch", site.Page("Hello"), "--headless", "--timeout", "30000")
	ref := launched.At("ref").String()
	waiting := g.Start("wait", ref, "--selector", "#never", "--timeout", "60000")
	Kill(t, launched.At("pid").Int())
	waiting.Result().Fails("browser_disconnected")
	g.Fails("browser_disconnected", "click", ref, "--selector", "body")
	Equal(t, g.OK("tabs"), "[]")

	g.OK("stop")
	Contains(t, g.With("ABG_BROWSER=no-such-browser").Fails("launch_failed", "launch", "--headless").At("message"), "ABG_BROWSER")
}
