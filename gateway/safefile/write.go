// Package safefile writes files so that a failure or a power cut leaves either the old content or the new.
package safefile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/natefinch/atomic"
)

// Write returns once the file is on disk. It goes through a link. A file that exists keeps its mode, and a new one is
// only for its owner.
func Write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// SyncDir puts a folder's new and renamed entries on disk, where the file system has a way to.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// CheckDir fails if no file can be made in the folder.
func CheckDir(path string) error {
	probe, err := os.CreateTemp(path, ".abg-")
	if err != nil {
		return errors.Unwrap(err) // The probe's name would only confuse.
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
