// Package server is the Gateway's doors on this machine: the owner-only socket, and one port on the loopback address.
package server

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"abg/adapters/fault"
	"abg/gateway"
	"abg/gateway/audit"
	"abg/gateway/local"
)

// Config is what a Server serves.
type Config struct {
	Home    local.Home
	Gateway *gateway.Gateway
	Audit   audit.Sink
	// Extension takes over the socket of an extension that has yet to prove the link key.
	Extension func(*websocket.Conn)
	Log       *slog.Logger
}

// Server accepts clients and extensions.
type Server struct {
	Config
	endpoint local.Endpoint
	http     *http.Server
	socket   net.Listener
	withdraw func()

	// calls is read-locked by each call, so that Drain can wait for them.
	calls sync.RWMutex
	// stoppers are held open until the process exits, which is how `stop` learns that it has.
	stoppers sync.Map
}

// Start listens. The caller holds the Gateway's lock.
func Start(config Config) (*Server, error) {
	port, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(config.Home.Port))
	if err != nil {
		return nil, fault.New(fault.GatewayNotRunning, "The Gateway cannot have port %d: %v.", config.Home.Port, err).
			WithReason("port_in_use").
			WithHint("Stop the program that has the port, or set ABG_PORT to another and run `abg setup` again.")
	}
	s := &Server{Config: config}
	s.endpoint = local.Endpoint{Port: config.Home.Port, Token: rand.Text(), Countersign: rand.Text(), Pipe: rand.Text()}
	if s.withdraw, err = config.Home.Publish(s.endpoint); err != nil {
		return nil, errors.Join(err, port.Close())
	}
	s.http = &http.Server{
		Handler: s.routes(), ReadHeaderTimeout: requestTime, IdleTimeout: time.Second, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}
	go func() { _ = s.http.Serve(port) }()
	if s.socket, err = config.Home.Listen(); err != nil {
		config.Log.Warn("no socket; clients will use the loopback WebSocket", "error", err)
	} else {
		go s.accept()
	}
	return s, nil
}

func (s *Server) accept() {
	for {
		conn, err := s.socket.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			// Out of descriptors, most likely. They come back as calls end.
			s.Log.Warn("a client was not accepted", "error", err)
			time.Sleep(50 * time.Millisecond)
			continue
		}
		go s.serveClient(conn)
	}
}

// Close stops listening.
func (s *Server) Close() {
	s.withdraw()
	_ = s.http.Close()
	if s.socket != nil {
		_ = s.socket.Close()
	}
}

// Drain waits for the running calls to be logged and answered, and admits no more.
func (s *Server) Drain(patience time.Duration) {
	drained := make(chan struct{})
	go func() {
		s.calls.Lock()
		close(drained)
	}()
	select {
	case <-drained:
	case <-time.After(patience):
	}
}
