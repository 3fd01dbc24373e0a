//go:build unix

package apps_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func TestJupyterLab(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	flags := "--allow-root --no-browser --ip 127.0.0.1 --LabApp.news_url=None --LabApp.extension_manager=readonly " +
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --IdentityProvider.token=" + password
	h.serve("tcp", h.address(), installed("conda", "bin", "jupyter-lab"), append(strings.Fields(flags), "--port", strconv.Itoa(h.port))...)
	a := signedIn(t, h.origin()+"/login", "#password_input")
	saved := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(h.dir, name))
		return string(text)
	}

	a.ok("wait", "--text", "Terminal")
	upload := a.ok("find role", "button", "--name", "Upload Files").At("matches", 0, "ref").String()
	a.ok("upload", "--ref", upload, "--file", WriteFile(t, "prices.csv", "tea,30\npot,12\n"))
	a.ok("wait", "--text", "Delimiter")
	Equal(t, saved("prices.csv"), "tea,30\npot,12\n")
	Eventually(t, "the grid is said to be a canvas", func() bool { return a.ok("read").At("unread").String() == `["canvas"]` })

	a.press("menuitem", "File", "--observe")
	Contains(t, a.raw("snapshot", "--compact", "--interactive-only"), `"New" @e`)
	a.ok("find text", "New", "click", "--exact")
	a.ok("find text", "Python File", "click", "--within", ".lm-Menu:last-of-type")
	a.ok("fill", "--selector", ".jp-FileEditor .cm-editor", "--value", "for n in range(3):\n    print(n)\n")
	a.ok("key", "ctrl+s")
	a.press("button", "Rename")
	Eventually(t, "the file is saved", func() bool { return saved("untitled.py") == "for n in range(3):\n    print(n)\n" })
}
