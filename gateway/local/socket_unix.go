//go:build unix

package local

import (
	"errors"
	"net"
	"os"
	"time"
)

// Listen opens the owner-only socket. The caller holds the Gateway's lock, so a socket that is there is stale.
func (h Home) Listen() (net.Listener, error) {
	_ = os.Remove(h.socketPath())
	listener, err := net.Listen("unix", h.socketPath())
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(h.socketPath(), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func (h Home) dialSocket(timeout time.Duration) (net.Conn, error) {
	return net.DialTimeout("unix", h.socketPath(), timeout)
}

func (h Home) socketPath() string { return h.Path("gateway.sock") }
