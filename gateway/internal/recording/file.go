package recording

import (
	"errors"
	"os"
	"path/filepath"

	"abg/adapters/fault"
)

// CheckPath fails if a recording could not be saved there. It leaves an existing file alone.
func CheckPath(path string) error {
	if !filepath.IsAbs(path) {
		return unwritable(errors.New("the path is not absolute"))
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return unwritable(errors.New("a link, a folder or a device has that name"))
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".abg-")
	if err != nil {
		return unwritable(err)
	}
	return unwritable(errors.Join(probe.Close(), os.Remove(probe.Name())))
}

// replace makes a new file, so that it follows no link and only its owner can read it.
func replace(path string) (*os.File, error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, unwritable(err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return file, unwritable(err)
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.InvalidArgument, "The recording cannot be saved: %v.", err).
		WithHint("Give --out a file in a folder that exists and that you can write to.")
}
