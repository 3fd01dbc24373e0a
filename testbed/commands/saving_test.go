package commands_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "abg/testbed/driver"
)

func TestOutReplacesOnlyAFileOfItsOwnKind(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	ref := g.Raw("launch", "--headless", "--timeout", "30000", NewSite(t).Page(`<button onclick="document.title += 'x'">Press</button>`))
	const theirs = `{"version":1,"log":{"level":"debug"},"steps":[{"run":"make"}]}`
	for name, command := range map[string][]string{
		"package.json": {"har", ref}, "a.pdf": {"pdf", ref}, "a.png": {"screenshot", ref}, "a.webm": {"record", "start", ref}, "ci.json": {"record", ref},
		"region.png": {"annotate", ref, "--x", "0", "--y", "0", "--width", "9", "--height", "9", "--comment", "Here"},
	} {
		path := WriteFile(t, name, theirs)
		command = append(command, "--out", path)
		Equal(t, g.Fails("invalid_argument", command...).At("reason"), "other_kind_of_file")
		Equal(t, ReadFile(t, path), theirs)
		if command[0] != "record" {
			g.OK(append(command, "--force")...)
			Equal(t, g.OK(command...).At("bytes"), len(ReadFile(t, path)))
		}
	}

	path := WriteFile(t, "package.json", theirs)
	g.Fails("invalid_argument", "batch", WriteFile(t, "steps.json", `[["click","`+ref+`","--selector","button"],["har","`+ref+`","--out",`+Quote(path)+`]]`))
	Equal(t, g.Raw("get", "title", ref), "")

	empty, link := WriteFile(t, "made-by-mktemp", ""), filepath.Join(TempDir(t), "link.pdf")
	Check(t, os.Symlink(empty, link))
	g.OK("pdf", ref, "--out", link)
	earlier := ReadFile(t, empty)
	Contains(t, earlier, "%PDF")

	// The limit on a file's size stands for a full disk.
	for _, out := range []string{empty, empty + ".new"} {
		limited := exec.Command("sh", "-c", `ulimit -f 1; trap '' XFSZ; exec "$@"`, "sh", Program("abg"), "pdf", ref, "--out", out)
		limited.Env = g.Environ()
		said, _ := limited.CombinedOutput()
		Contains(t, string(said), "cannot be saved")
	}
	left, _ := os.ReadDir(filepath.Dir(empty))
	Equal(t, []any{len(left), ReadFile(t, empty) == earlier}, []any{1, true})
}
