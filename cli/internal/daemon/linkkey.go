package daemon

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"abg/adapters/fault"
	"abg/gateway/local"
	"abg/gateway/safefile"
)

const (
	keyName          = "link.json"
	keyFormatVersion = 1
)

type keyFile struct {
	Version int    `json:"v"`
	Key     string `json:"key"`
}

// loadLinkKey returns the key that the Gateway and its extensions prove to each other, and makes it the first time.
func loadLinkKey(home local.Home) (string, error) {
	key, err := readLinkKey(home)
	if key != "" || err != nil {
		return key, err
	}
	key = rand.Text()
	data, _ := json.Marshal(keyFile{keyFormatVersion, key})
	if err := safefile.Write(home.Path(keyName), data); err != nil {
		return "", unusableKey(home, err)
	}
	return key, nil
}

// readLinkKey gives "" if there is none yet.
func readLinkKey(home local.Home) (string, error) {
	data, err := os.ReadFile(home.Path(keyName))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	var stored keyFile
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err == nil && (stored.Version != keyFormatVersion || stored.Key == "") {
		err = errors.New("it is in a format that this version of abg does not know")
	}
	if err != nil {
		return "", unusableKey(home, err)
	}
	return stored.Key, nil
}

func unusableKey(home local.Home, cause error) error {
	return fault.New(fault.GatewayNotRunning, "The link key in %s cannot be used: %v.", home.Path(keyName), cause).
		WithHint("Move that file away, run `abg setup`, and reload the extension.")
}
