package local

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

// Stream is a connection between a client and the Gateway.
type Stream interface {
	io.ReadWriteCloser
	SetReadDeadline(time.Time) error
	SetWriteDeadline(time.Time) error
}

// WebSocketStream lets the loopback WebSocket stand in for the socket.
func WebSocketStream(socket *websocket.Conn) Stream {
	return &webSocketStream{socket, websocket.JoinMessages(socket, "")}
}

type webSocketStream struct {
	*websocket.Conn
	io.Reader
}

func (s *webSocketStream) Write(data []byte) (int, error) {
	return len(data), s.WriteMessage(websocket.TextMessage, data)
}

func (h Home) dialWebSocket(timeout time.Duration) (Stream, error) {
	endpoint, err := h.endpoint()
	if err != nil {
		return nil, err
	}
	dialer := websocket.Dialer{HandshakeTimeout: timeout}
	socket, response, err := dialer.Dial(fmt.Sprintf("ws://127.0.0.1:%d/cli", endpoint.Port), http.Header{"Authorization": {"Bearer " + endpoint.Token}})
	if err != nil {
		return nil, err
	}
	if subtle.ConstantTimeCompare([]byte(response.Header.Get(CountersignHeader)), []byte(endpoint.Countersign)) != 1 {
		return nil, errors.Join(errors.New("another program has the Gateway's port"), socket.Close())
	}
	return WebSocketStream(socket), nil
}
