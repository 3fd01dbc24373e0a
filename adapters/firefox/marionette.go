package firefox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
)

var errBrowserQuit = errors.New("the browser quit")

// Marionette speaks Firefox's own automation protocol: JSON arrays, each after its length and a colon.
type Marionette struct {
	conn   net.Conn
	closed chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan reply
}

type reply struct {
	failure *struct{ Message string }
	result  json.RawMessage
}

// DialMarionette connects to a port of this machine.
func DialMarionette(ctx context.Context, port int) (*Marionette, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	m := &Marionette{conn: conn, closed: make(chan struct{}), waiting: map[int]chan reply{}}
	go m.read()
	return m, nil
}

func (m *Marionette) read() {
	defer close(m.closed)
	defer m.conn.Close()
	for reader := bufio.NewReader(m.conn); ; {
		var length uint32
		if _, err := fmt.Fscanf(reader, "%d:", &length); err != nil {
			return
		}
		packet, err := io.ReadAll(io.LimitReader(reader, int64(length)))
		if err != nil {
			return
		}
		var kind, id int
		var answer reply
		if json.Unmarshal(packet, &[]any{&kind, &id, &answer.failure, &answer.result}) != nil {
			continue // The greeting is no array.
		}
		if waiter := m.takeWaiter(id); waiter != nil {
			waiter <- answer
		}
	}
}

func (m *Marionette) takeWaiter(id int) chan reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	waiter := m.waiting[id]
	delete(m.waiting, id)
	return waiter
}

// Params are a command's parameters.
type Params map[string]any

// Call runs a command, and decodes its answer into result unless that is nil. Calls may overlap.
func (m *Marionette) Call(ctx context.Context, command string, params Params, result any) error {
	waiter := make(chan reply, 1)
	m.mu.Lock()
	m.lastID++
	id := m.lastID
	m.waiting[id] = waiter
	m.mu.Unlock()
	defer m.takeWaiter(id)

	packet, err := json.Marshal([]any{0, id, command, params})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(m.conn, "%d:%s", len(packet), packet); err != nil {
		return errBrowserQuit
	}
	select {
	case answer := <-waiter:
		if answer.failure != nil {
			return fmt.Errorf("%s: %s", command, answer.failure.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(answer.result, result)
	case <-m.closed:
		return errBrowserQuit
	case <-ctx.Done():
		return ctx.Err()
	}
}
