package chrome

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
)

// eventBacklog is how many events a subscriber may leave unread. One that falls further behind is closed.
const eventBacklog = 1024

// Pipe speaks CDP to a browser that this process started, in messages that end with a zero byte.
type Pipe struct {
	out    *os.File
	closed chan struct{}

	mu          sync.Mutex
	lastID      int64
	waiting     map[int64]chan pipeMessage
	subscribers map[chan jsonv2.Value]topic
}

type topic struct {
	session target.SessionID
	method  string
}

type pipeMessage struct {
	ID        int64            `json:"id,omitzero"`
	SessionID target.SessionID `json:"sessionId,omitzero"`
	Method    string           `json:"method,omitzero"`
	Params    jsonv2.Value     `json:"params,omitzero"`
	Result    jsonv2.Value     `json:"result,omitzero"`
	Error     *struct {
		Message string `json:"message"`
	} `json:"error,omitzero"`
}

func newPipe(in, out *os.File) *Pipe {
	p := &Pipe{
		out: out, closed: make(chan struct{}),
		waiting: map[int64]chan pipeMessage{}, subscribers: map[chan jsonv2.Value]topic{},
	}
	go func() {
		defer close(p.closed)
		defer closeAll(in, out)
		for reader := bufio.NewReader(in); ; {
			data, err := reader.ReadBytes(0)
			if err != nil {
				return
			}
			var message pipeMessage
			if jsonv2.Unmarshal(data[:len(data)-1], &message) == nil {
				p.deliver(message)
			}
		}
	}()
	return p
}

func (p *Pipe) deliver(message pipeMessage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if answer, ok := p.waiting[message.ID]; ok {
		answer <- message
	}
	for events, wanted := range p.subscribers {
		if wanted != (topic{message.SessionID, message.Method}) {
			continue
		}
		select {
		case events <- message.Params:
		default:
			delete(p.subscribers, events)
			close(events)
		}
	}
}

// Session addresses an attached target, or with no id the browser itself.
func (p *Pipe) Session(id target.SessionID) cdp.Session { return session{p, id} }

type session struct {
	*Pipe
	id target.SessionID
}

func (s session) Call(ctx context.Context, method string, params, result any) error {
	encoded, err := jsonv2.Marshal(params)
	if err != nil {
		return err
	}
	answer := make(chan pipeMessage, 1)
	s.mu.Lock()
	s.lastID++
	id := s.lastID
	s.waiting[id] = answer
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.waiting, id)
	}()

	message, err := jsonv2.Marshal(pipeMessage{ID: id, SessionID: s.id, Method: method, Params: encoded})
	if err != nil {
		return err
	}
	if _, err := s.out.Write(append(message, 0)); err != nil {
		return errBrowserQuit
	}
	select {
	case reply := <-answer:
		if reply.Error != nil {
			return fmt.Errorf("%s: %s", method, reply.Error.Message)
		}
		return jsonv2.Unmarshal(reply.Result, result)
	case <-s.closed:
		return errBrowserQuit
	case <-ctx.Done():
		return ctx.Err()
	}
}

var errBrowserQuit = errors.New("the browser quit")

func (s session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	events := make(chan jsonv2.Value, eventBacklog)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers[events] = topic{s.id, method}
	return events, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.subscribers, events)
	}
}
