// Package automating_test covers MCP, skills, plugins, flows and the dashboard, through the built programs and a real browser.
package automating_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "abg/testbed/driver"
)

// writePlugin makes a folder of that name. An empty manifest is left out.
func writePlugin(t *testing.T, name, manifest, script string) string {
	t.Helper()
	dir := filepath.Join(TempDir(t), name)
	Check(t, os.Mkdir(dir, 0o700))
	if write(t, dir, "index.js", script); manifest != "" {
		write(t, dir, "plugin.json", manifest)
	}
	return dir
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func install(t *testing.T, g *Gateway, name, manifest, script string) {
	t.Helper()
	g.OK("plugin", "install", writePlugin(t, name, manifest, script), "--yes")
}

// commit puts the folder's files in its Git repository, and returns that repository's URL.
func commit(t *testing.T, dir string) string {
	t.Helper()
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=Ada", "-c", "user.email=ada@example.test", "commit", "-m", "Change"}} {
		if output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	return "file://" + filepath.ToSlash(dir)
}

func lastRow(g *Gateway, action string) JSON { return g.OK("audit").Where("action", action).At(-1) }

func withoutApprovals(t *testing.T) *User {
	u := NewUser(t)
	u.Flip(u.Visit("Settings"), "#ask-before-write")
	return u
}
