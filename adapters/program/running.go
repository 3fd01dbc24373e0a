package program

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// quitTime is how long a browser gets to save its profile before it is killed.
const quitTime = 5 * time.Second

// Running is a browser that this process started.
type Running struct {
	process *os.Process
	logPath string
	exited  chan struct{}
	// finalWords are read on exit, since the profile may then be removed.
	finalWords string
}

// Start finds the browser and has start run it. Its output goes to browser.log in the profile's folder.
func (p Places) Start(profileDir string, flags, env []string, start func(*exec.Cmd) error) (*Running, error) {
	path, err := p.Find()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(profileDir, 0o700); err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(profileDir, "browser.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(path, flags...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), log, log
	if err := start(cmd); err != nil {
		return nil, p.Failure("%s did not start: %v.", path, err)
	}
	r := &Running{process: cmd.Process, logPath: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		r.finalWords = tail(r.logPath)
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
	words := tail(r.logPath)
	select {
	case <-r.exited:
		return r.finalWords
	default:
		return words
	}
}

func tail(path string) string {
	log, _ := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], " ")
}
