package recording

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"abg/adapters/fault"
	"abg/gateway/safefile"
)

// CheckPath fails if a recording could not be saved there. It leaves an existing file alone.
func CheckPath(path string) error {
	if !filepath.IsAbs(path) {
		return unwritable(errors.New("the path is not absolute"))
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return unwritable(errors.New("a link, a folder or a device has that name"))
	}
	return unwritable(safefile.CheckDir(filepath.Dir(path)))
}

// create makes a new file, so that it follows no link and only its owner can read it. If the name is taken, the file
// is beside it until it is complete.
func create(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		file, err = os.CreateTemp(filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))+".partial-*.webm")
	}
	return file, unwritable(err)
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.InvalidArgument, "The recording cannot be saved: %v.", err).
		WithHint("Give --out a file in a folder that exists and that you can write to.")
}
