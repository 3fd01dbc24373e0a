package chrome

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// setDownloadDir goes through the profile's settings, since with CDP's own way a download overwrites its namesake.
func setDownloadDir(profileDir, dir string) error {
	path := filepath.Join(profileDir, "Default", "Preferences")
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, section := range []string{"download", "savefile"} {
		stored = withKey(stored, section, func(old []byte) []byte {
			return withKey(old, "default_directory", func([]byte) []byte {
				quoted, _ := json.Marshal(dir)
				return quoted
			})
		})
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", stored, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// withKey changes one key of a JSON object. What is no object counts as an empty one, as it does for Chrome.
func withKey(object []byte, key string, change func(old []byte) []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(object, &fields) != nil || fields == nil {
		fields = map[string]json.RawMessage{}
	}
	fields[key] = change(fields[key])
	changed, _ := json.Marshal(fields) // Each part is JSON already.
	return changed
}
