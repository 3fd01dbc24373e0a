package program

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"abg/adapters/fault"
)

// quitTime is how long a browser gets to save its profile before it is killed.
const quitTime = 5 * time.Second

// Running is a browser that this process started.
type Running struct {
	process *os.Process
	logPath string
	exited  chan struct{}
}

// Start has start run cmd, with its output going to browser.log in the profile's folder.
func Start(cmd *exec.Cmd, profileDir string, start func(*exec.Cmd) error) (*Running, error) {
	if err := os.MkdirAll(profileDir, 0o700); err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(profileDir, "browser.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := start(cmd); err != nil {
		return nil, fault.New(fault.LaunchFailed, "%s did not start: %v.", cmd.Path, err)
	}
	r := &Running{cmd.Process, log.Name(), make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(r.exited)
	}()
	return r, nil
}

// PID is the browser's process id.
func (r *Running) PID() int { return r.process.Pid }

// Exited is closed when the browser has quit.
func (r *Running) Exited() <-chan struct{} { return r.exited }

// Quit asks the browser to quit, kills it if it does not, and returns once it is gone.
func (r *Running) Quit(ask func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.Background(), quitTime)
	defer cancel()
	ask(ctx)
	select {
	case <-r.exited:
	case <-ctx.Done():
		r.Kill()
	}
}

// Kill ends the browser without letting it save, and returns once it is gone.
func (r *Running) Kill() {
	_ = r.process.Kill()
	<-r.exited
}

// LastWords is the end of the browser's log, to explain a failure.
func (r *Running) LastWords() string {
	log, _ := os.ReadFile(r.logPath)
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], " ")
}
