package plugins

import (
	"encoding/json"
	"errors"
	"os"

	"abg/adapters/fault"
	"abg/gateway/safefile"
	"abg/gateway/textfile"
)

const stateVersion = 1

// state is plugin-state.json.
type state struct {
	Version int `json:"v"`
	// Plugins is by name, in lower case.
	Plugins map[string]record `json:"plugins"`
}

type record struct {
	Disabled bool `json:"disabled,omitempty"`
	// Source is the Git URL or the folder that it came from.
	Source string `json:"source,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Digest is that of the folder as it was installed.
	Digest string `json:"digest,omitempty"`
	// Linked means that it runs from its Source.
	Linked bool `json:"linked,omitempty"`
}

// CheckState fails if the file with the plugins' sources and switches cannot be used.
func CheckState(path string) error {
	_, err := readState(path)
	return err
}

// readState fails on a file that it does not understand: starting afresh would switch on what the user switched off.
func readState(path string) (state, error) {
	saved := state{Version: stateVersion}
	var err error
	if _, absent := os.Stat(path); !errors.Is(absent, os.ErrNotExist) {
		var text string
		if text, err = textfile.ReadFile(path, maxScriptBytes); err == nil {
			err = textfile.DecodeJSON(text, path, &saved)
		}
	}
	if err != nil {
		return saved, broken("%s", fault.From(err).Message).WithHint("Repair the file, or remove it to enable every plugin and forget the linked ones.")
	}
	if saved.Version != stateVersion {
		return saved, broken("%s has version %d, and this abg reads %d.", path, saved.Version, stateVersion).WithHint("Update abg.")
	}
	if saved.Plugins == nil {
		saved.Plugins = map[string]record{}
	}
	return saved, nil
}

// writeRecord changes one plugin's record. An empty one is removed.
func writeRecord(path, key string, changed record) error {
	saved, err := readState(path)
	if err != nil {
		return err
	}
	if saved.Plugins[key] = changed; changed == (record{}) {
		delete(saved.Plugins, key)
	}
	data, _ := json.MarshalIndent(saved, "", "  ")
	return unwritable(safefile.Write(path, append(data, '\n')))
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return broken("The state folder cannot be changed: %v.", err).WithHint("Free some disk space, or check the folder's permissions.")
}
