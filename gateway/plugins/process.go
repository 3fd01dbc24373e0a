package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"sync"

	"abg/adapters/fault"
	"abg/gateway/plugins/engine"
)

// TabCalls makes a command's calls on its tab. It may be called by several goroutines at once.
type TabCalls func(ctx context.Context, op string, options json.RawMessage) (json.RawMessage, error)

// process is an engine with one plugin loaded. It follows one order at a time.
type process struct {
	cmd     *exec.Cmd
	log     func(line string)
	reports *json.Decoder
	sending sync.Mutex
	orders  io.Writer
	// spent means that it can take no other order.
	spent bool
}

func startProcess(config Config, name string) (*process, error) {
	cmd, err := config.Engine()
	if err != nil {
		return nil, err
	}
	orders, inErr := cmd.StdinPipe()
	reports, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	log := func(line string) { config.Log.Info(line, "plugin", name) }
	return &process{cmd: cmd, log: log, reports: json.NewDecoder(reports), orders: orders}, cmd.Start()
}

func (p *process) end() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func (p *process) send(order engine.Order) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = json.NewEncoder(p.orders).Encode(order) // A process that has ended is noticed by the reader.
}

// follow gives an order and waits for its end. No tab call outlives it.
func (p *process) follow(ctx context.Context, order engine.Order, tab TabCalls) (json.RawMessage, error) {
	spare := context.AfterFunc(ctx, func() { _ = p.cmd.Process.Kill() })
	callCtx, withdraw := context.WithCancel(ctx)
	var calls sync.WaitGroup
	defer func() {
		withdraw()
		calls.Wait()
		p.spent = !spare() || p.spent
	}()
	p.send(order)
	for {
		var report engine.Report
		switch err := p.reports.Decode(&report); {
		case err != nil && ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil:
			p.spent = true
			return nil, broken("Its process ended. The likely cause is recursion without end.")
		case report.Log != nil:
			p.log(*report.Log)
		case report.Call != nil && tab != nil:
			calls.Go(func() {
				answer := engine.Answer{ID: report.Call.ID}
				var err error
				if answer.Result, err = tab(callCtx, report.Call.Op, report.Call.Options); err != nil {
					answer.Failure = fault.From(err)
				}
				p.send(engine.Order{Answer: &answer})
			})
		case report.Done != nil && report.Done.Failure != nil:
			p.spent = report.Done.Last
			return nil, report.Done.Failure
		case report.Done != nil:
			return report.Done.Result, nil
		}
	}
}
