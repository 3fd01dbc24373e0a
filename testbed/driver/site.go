package driver

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Site is a web server on a port of its own, and so an origin of its own.
type Site struct {
	*http.ServeMux
	Origin string
	pages  atomic.Int64
	closed chan struct{}
}

// NewSite serves on 127.0.0.1.
func NewSite(t testing.TB) *Site {
	s := &Site{ServeMux: http.NewServeMux(), closed: make(chan struct{})}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		close(s.closed)
		server.CloseClientConnections()
		server.Close()
	})
	s.Origin = server.URL
	return s
}

// NewOtherSite serves on localhost, which to a browser is another site, with its own cookies and process.
func NewOtherSite(t testing.TB) *Site {
	s := NewSite(t)
	s.Origin = strings.Replace(s.Origin, "127.0.0.1", "localhost", 1)
	return s
}

// Page serves HTML, with headers as name and value, and returns its address.
func (s *Site) Page(html string, headers ...string) string {
	return s.Handler(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Add(headers[i], headers[i+1])
		}
		writePage(w, html)
	})
}

// Handler serves a new path, and returns its address.
func (s *Site) Handler(handler http.HandlerFunc) string {
	path := "/page" + strconv.FormatInt(s.pages.Add(1), 10)
	s.HandleFunc(path, handler)
	return s.Origin + path
}

// Gate is a request that the test holds up.
type Gate struct {
	URL string
	// Requested is closed when the browser asks.
	Requested chan struct{}
	// Open lets the answer go.
	Open func()
}

// Gate serves HTML once the test lets it.
func (s *Site) Gate(html string) Gate {
	requested, opened := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(requested) })
	url := s.Handler(func(w http.ResponseWriter, _ *http.Request) {
		announce()
		select {
		case <-opened:
			writePage(w, html)
		case <-s.closed:
		}
	})
	return Gate{url, requested, sync.OnceFunc(func() { close(opened) })}
}

func writePage(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, "<!doctype html>"+html)
}
