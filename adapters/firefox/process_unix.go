//go:build unix

package firefox

import (
	"os/exec"
	"strconv"

	"abg/adapters/program"
)

func systemFlags() []string { return nil }

// endWithThisProcess leaves a shell reading a pipe from this process. The pipe closes however this process ends, and
// the shell then ends the browser. Linux's parent-death signal would not cover macOS.
func endWithThisProcess(browser *program.Running) error {
	watcher := exec.Command("/bin/sh", "-c", `read -r _ || kill "$0"`, strconv.Itoa(browser.PID()))
	if _, err := watcher.StdinPipe(); err != nil {
		return err
	}
	if err := watcher.Start(); err != nil {
		return err
	}
	go func() {
		<-browser.Exited()
		_ = watcher.Process.Kill()
		_ = watcher.Wait()
	}()
	return nil
}
