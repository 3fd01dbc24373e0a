package daemon

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"

	"abg/adapters/fault"
	"abg/gateway/local"
)

const keyFormatVersion = 1

type keyFile struct {
	Version int    `json:"v"`
	Key     string `json:"key"`
}

// loadLinkKey returns the key that the Gateway and its extensions prove to each other, and makes it the first time.
func loadLinkKey(home local.Home) (string, error) {
	path := home.Path("link.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data, _ = json.Marshal(keyFile{keyFormatVersion, rand.Text()})
		err = atomic.WriteFile(path, bytes.NewReader(data))
	}
	var stored keyFile
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err == nil && (stored.Version != keyFormatVersion || stored.Key == "") {
		err = errors.New("it is in a format that this version of abg does not know")
	}
	if err != nil {
		return "", fault.New(fault.GatewayNotRunning, "The link key in %s cannot be used: %v.", path, err).
			WithHint("Move that file away, run `abg setup`, and reload the extension.")
	}
	return stored.Key, nil
}
