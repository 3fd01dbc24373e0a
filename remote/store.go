package remote

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/safefile"
	"abg/remote/tailnet"
)

// formatVersion is the version of the file that keeps the grants.
const formatVersion = 1

// stored is all that outlasts a restart.
type stored struct {
	Version int `json:"version"`
	// Gateway names this Gateway in its tokens.
	Gateway  string `json:"gateway"`
	TokenKey []byte `json:"tokenKey"`
	// TLSKey is the key that offers pin, in PKCS #8.
	TLSKey []byte `json:"tlsKey"`
	// Places are kept without a grant too, since the user may have installed a certificate for one.
	Places map[string]place `json:"places"`
	Grants []grant          `json:"grants"`
}

// place is where a listener is, and the certificate that it shows a browser.
type place struct {
	LAN         string `json:"lan,omitempty"`
	ControlURL  string `json:"controlUrl,omitempty"`
	CertFile    string `json:"certFile,omitempty"`
	KeyFile     string `json:"keyFile,omitempty"`
	TailnetCert bool   `json:"tailnetCert,omitempty"`
	Own         chain  `json:"own,omitzero"`
}

func (p place) name() string { return cmp.Or(p.LAN, p.ControlURL, tailnet.DefaultControl) }

// grant is a paired device.
type grant struct {
	ID       string                 `json:"id"`
	Name     string                 `json:"name"`
	Scopes   []adapters.DeviceScope `json:"scopes"`
	PairedAt time.Time              `json:"pairedAt"`
	Place    string                 `json:"place"`
	Peer     peer                   `json:"peer"`
	// RenewalDigest is the SHA-256 of the secret that gets it tokens.
	RenewalDigest []byte `json:"renewalDigest"`
	// Agreed is what its keys are derived from.
	Agreed []byte `json:"agreed"`
}

func (g grant) has(scope adapters.DeviceScope) bool { return slices.Contains(g.Scopes, scope) }

// CheckState fails if the file that keeps the grants cannot be used.
func CheckState(path string) error {
	_, err := load(path)
	return err
}

// load makes no file and no key: a Gateway that never pairs has neither.
func load(path string) (state stored, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return stored{Version: formatVersion, Places: map[string]place{}}, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err == nil && state.Version > formatVersion {
		return stored{}, fault.New(fault.PairingFailed, "%s was written by a newer abg.", path).WithHint("Update abg.")
	}
	if err == nil && (state.Version != formatVersion || len(state.TokenKey) < 32 || state.Places == nil) {
		err = errors.New("parts of it are missing")
	}
	if err != nil {
		return stored{}, fault.New(fault.PairingFailed, "%s cannot be read: %v.", path, err).
			WithHint("Restore it, or delete it to unpair every device. Then run `abg stop`.")
	}
	return state, nil
}

// changed stores the state as edit leaves it, and returns that. The original stays as it was.
func (s stored) changed(path string, edit func(*stored)) (stored, error) {
	s.Places, s.Grants = maps.Clone(s.Places), slices.Clone(s.Grants)
	edit(&s)
	data, err := json.MarshalIndent(s, "", "  ")
	if err == nil {
		err = safefile.Write(path, data)
	}
	if err != nil {
		return s, fault.New(fault.PairingFailed, "%s cannot be written: %v.", path, err).WithHint("Free some space, or mend its permissions.")
	}
	return s, nil
}

func (s *stored) makeKeys() error {
	if s.Gateway != "" {
		return nil
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	s.Gateway, s.TokenKey = newID("g"), make([]byte, 32)
	_, _ = rand.Read(s.TokenKey)
	s.TLSKey, err = x509.MarshalPKCS8PrivateKey(key)
	return err
}
