package local

import (
	"net"
	"time"

	"github.com/Microsoft/go-winio"
)

// ownerOnly grants access to the pipe's owner, and to no one else.
const ownerOnly = "D:P(A;;GA;;;OW)"

// Listen opens the owner-only named pipe. The endpoint must have been published.
func (h Home) Listen() (net.Listener, error) {
	name, err := h.pipeName()
	if err != nil {
		return nil, err
	}
	return winio.ListenPipe(name, &winio.PipeConfig{SecurityDescriptor: ownerOnly})
}

func (h Home) dialSocket(timeout time.Duration) (net.Conn, error) {
	name, err := h.pipeName()
	if err != nil {
		return nil, err
	}
	return winio.DialPipe(name, &timeout)
}

// pipeName is random, because all users share one namespace and another could take a name that they can foresee.
func (h Home) pipeName() (string, error) {
	endpoint, err := h.Endpoint()
	return `\\.\pipe\abg-` + endpoint.Pipe, err
}
