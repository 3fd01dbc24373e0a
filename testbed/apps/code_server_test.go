//go:build unix

package apps_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func TestCodeServer(t *testing.T) {
	t.Parallel()
	c := startCodeServer(t)
	a := signedIn(t, c.origin()+"/login", ".password")
	a.ok("wait", "--text", "zone00.txt")

	t.Run("all files are listed, though few are drawn", func(t *testing.T) {
		a := a.during(t)
		Equal(t, a.ok("read", "--selector", ".explorer-folders-view").At("unread"), `["scroll"]`)
		want := []string{"steps.py"}
		for n := range 80 {
			want = append(want, fmt.Sprintf("zone%02d.txt", n))
		}
		Equal(t, strings.Fields(a.raw("read", "--selector", ".explorer-folders-view", "--scroll")), want)
	})

	t.Run("a long file is read, changed and saved", func(t *testing.T) {
		a := a.during(t)
		const editor = ".editor-instance .monaco-editor"
		a.ok("find text", "steps.py", "dblclick")
		a.ok("wait", "--text", "step1(x)")
		shown := a.ok("read", "--selector", editor)
		Contains(t, shown.At("markdown"), "```\n"+program[:120])
		Equal(t, shown.At("unread"), `["editor"]`)
		whole := a.ok("get editable-value", editor).At("value").String()
		Equal(t, whole, program)
		changed := strings.Replace(whole, "return 150\n", "return -150\n", 1)
		a.ok("fill", "--selector", editor, "--text-file", WriteFile(t, "steps.py", changed))
		a.ok("key", "ctrl+s")
		Eventually(t, "the file is saved", func() bool { return ReadFile(t, c.dir, "project", "steps.py") == changed })
	})
}

type codeServer struct{ *home }

// program has more lines than an editor draws.
var program = func() (text string) {
	for n := range 200 {
		text += fmt.Sprintf("def step%d(x):\n    if x:\n        return %d\n", n, n)
	}
	return text
}()

func startCodeServer(t *testing.T) codeServer {
	c := codeServer{newHome(t, "PASSWORD="+password, `EXTENSIONS_GALLERY={}`)}
	c.write("data/User/settings.json", `{"workbench.startupEditor": "none", "telemetry.telemetryLevel": "off", "files.autoSave": "off",
		"chat.disableAIFeatures": true, "workbench.secondarySideBar.defaultVisibility": "hidden"}`)
	project := filepath.Dir(c.write("project/steps.py", program))
	for n := range 80 {
		c.write(fmt.Sprintf("project/zone%02d.txt", n), "")
	}
	flags := "--auth password --disable-workspace-trust --disable-telemetry --disable-update-check --user-data-dir data --bind-addr " + c.address()
	c.serve("tcp", c.address(), installed("conda", "bin", "code-server"), append(strings.Fields(flags), project)...)
	return c
}
