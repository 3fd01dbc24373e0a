package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"abg/adapters/fault"
)

// Check says what would keep the service from being installed. It changes nothing.
func (s Service) Check() error {
	if err := s.gateway.checkText(); err != nil {
		return err
	}
	if err := s.run(s.probe); err != nil {
		return fault.New(fault.ServiceFailed, "This login has no %s to start the Gateway, so nothing was set up. %s", s.Manager, fault.From(err).Message).
			WithReason("no_service_manager")
	}
	_, err := s.installed()
	return err
}

// Install takes effect at the next login. If it fails, or undo is called, the service is as it was before.
func (s Service) Install() (undo func(), err error) {
	before, err := s.installed()
	if err != nil {
		return nil, err
	}
	undo = func() {
		if before == nil {
			_, _ = s.Remove()
		} else {
			_ = s.write(before)
		}
	}
	if err = s.write([]byte(s.text)); err == nil {
		err = s.run(s.enable)
	}
	if err != nil {
		undo()
		return nil, err
	}
	return undo, nil
}

// Supervised reports whether the manager keeps the Gateway as its own process, and so has to be the one to Start it.
func (s Service) Supervised() bool { return s.start != nil }

// Start does now what the next login would.
func (s Service) Start() error {
	_ = s.run(s.unload) // It fails if nothing is loaded.
	return s.run(s.start)
}

// Remove works also when the manager does not answer, since nothing starts without the file.
func (s Service) Remove() (removed bool, err error) {
	if text, err := s.installed(); text == nil {
		return false, err
	}
	_ = s.run(s.disable)
	if err := os.Remove(s.Path); err != nil {
		return false, fault.New(fault.ServiceFailed, "The service cannot be removed: %v.", err).WithHint("Delete that file yourself.")
	}
	_ = s.run(s.reload)
	return true, nil
}

// installed returns the file, or nil if there is none.
func (s Service) installed() ([]byte, error) {
	text, err := os.ReadFile(s.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fault.New(fault.ServiceFailed, "The service cannot be read: %v.", err)
	case !bytes.Contains(text, []byte(marker)):
		return nil, fault.New(fault.ServiceFailed, "%s was not written by abg.", s.Path).WithHint("Keep using it, or move it away.")
	}
	return text, nil
}

func (s Service) write(text []byte) error {
	err := os.MkdirAll(filepath.Dir(s.Path), 0o700)
	if err == nil {
		err = atomic.WriteFile(s.Path, bytes.NewReader(text))
	}
	if err != nil {
		return fault.New(fault.ServiceFailed, "The service cannot be written: %v.", err)
	}
	return s.run(s.reload)
}

func (s Service) run(line []string) error {
	if line == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), s.timeout)
	defer cancel()
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	if err := cmd.Run(); err != nil {
		cause := cmp.Or(strings.Trim(complaint.String(), " .\r\n"), cmp.Or(ctx.Err(), err).Error())
		return fault.New(fault.ServiceFailed, "`%s` failed: %.500s.", strings.Join(line, " "), cause)
	}
	return nil
}
