package commands_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	. "abg/testbed/driver"
)

// placeProgram copies in another process, since a file that this one has open while it forks cannot be run.
func placeProgram(t *testing.T, from, dir string) {
	t.Helper()
	Check(t, os.MkdirAll(dir, 0o700))
	Check(t, exec.Command("install", "-m", "700", from, dir).Run())
}

func placeScript(t *testing.T, dir, name, script string) {
	t.Helper()
	placeProgram(t, WriteFile(t, name, "#!/bin/sh\n"+script), dir)
}

// startFrom runs the copy of abg in that folder. result waits for what it prints, whatever its exit code.
func startFrom(t *testing.T, dir string, g *Gateway, args ...string) (result func() JSON) {
	cmd := exec.CommandContext(t.Context(), filepath.Join(dir, "abg"), args...)
	cmd.Env, cmd.Stderr = append(append(os.Environ(), "ABG_HOME="+g.Home, "ABG_PORT="+strconv.Itoa(g.Port)), g.Env...), t.Output()
	stdout, err := cmd.StdoutPipe()
	Check(t, err)
	Check(t, cmd.Start())
	return func() (printed JSON) {
		err := json.NewDecoder(stdout).Decode(&printed.Value)
		_ = cmd.Wait()
		Check(t, err)
		return printed
	}
}
