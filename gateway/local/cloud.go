package local

import "io"

const (
	// CloudFlag makes abgd join its standard streams to the Cloud service that this state folder is a client of.
	CloudFlag = "--cloud"
	// CloudLoginFlag makes abgd answer one call of `cloud login`, `status` or `logout`, on its standard streams.
	CloudLoginFlag = "--cloud-login"
)

// A Cloud service's routes that take an access token.
const (
	// CloudResource is the MCP endpoint, and what the tokens are for.
	CloudResource = "/mcp"
	// CloudCalls is a WebSocket that carries one call.
	CloudCalls = CloudResource + "/call"
	// CloudStanding gives a ClientAccess.
	CloudStanding = CloudResource + "/standing"
)

// ClientAccess is whose client a token's bearer is, and whether its access is "read" or "write".
type ClientAccess struct {
	Member string `json:"member"`
	Access string `json:"access"`
}

// DialCloud starts abgd with one of the flags above, since abg itself lacks the network code.
func (h Home) DialCloud(flag string) (Conn, error) {
	if err := h.Create(); err != nil {
		return Conn{}, err
	}
	stream, err := h.startHelper(flag)
	return Conn{stream: stream}, err
}

// Over is a call to whatever serves the stream's other end.
func Over(stream io.ReadWriteCloser) Conn { return Conn{stream: stream} }
