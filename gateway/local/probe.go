package local

import (
	"errors"
	"os"
	"time"

	"abg/adapters/fault"
)

// GatewayLock is the lock that a Gateway holds for as long as it runs.
const GatewayLock = "gateway.lock"

// Held reports whether a Gateway has the state folder, even one that does not answer. It makes no file.
func (h Home) Held() bool {
	if _, err := os.Stat(h.Path(GatewayLock)); err != nil {
		return false
	}
	unlock, err := h.Lock(GatewayLock, 100*time.Millisecond)
	if err == nil {
		unlock()
	}
	failure, failed := errors.AsType[*fault.Error](err)
	return failed && failure.Reason == "already_running"
}

// Relayed reports whether the socket could not be used, so that the call goes over the loopback WebSocket.
func (c Conn) Relayed() bool {
	_, relayed := c.stream.(relay)
	return relayed
}
