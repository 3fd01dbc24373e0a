package engine

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

const maxOpenCalls = 64

// run is a command that has begun.
type run struct {
	open map[int]openCall
	// refusals are the errors that tab calls were rejected with. One that is let through keeps its code.
	refusals  map[*goja.Object]*fault.Error
	unhandled []*goja.Promise
}

type openCall struct {
	resolve, reject func(any) error
	mayWrite        bool
}

func (m *machine) command(order Command) (json.RawMessage, error) {
	r := &run{open: map[int]openCall{}, refusals: map[*goja.Object]*fault.Error{}}
	m.running = r
	defer func() { m.running = nil }()
	args, err := m.fromJSON(order.Args)
	if err != nil {
		return nil, err
	}
	value, err := m.commands[order.Name](goja.Undefined(), args, m.context(r, order.TabID))
	if err != nil {
		return nil, err
	}
	promise := asPromise(value)
	in := func(state goja.PromiseState) bool { return promise != nil && promise.State() == state }
	// A write that was not awaited still decides the outcome: the result must not say "done" of one that was denied.
	for in(goja.PromiseStatePending) || !in(goja.PromiseStateRejected) && r.isWriting() {
		if len(r.open) == 0 {
			return nil, errors.New("it waits for a promise that nothing can settle")
		}
		if err := m.settleNext(r); err != nil {
			return nil, err
		}
	}
	switch {
	case in(goja.PromiseStateRejected):
		return nil, r.failure(promise.Result())
	case len(r.unhandled) > 0:
		return nil, r.failure(r.unhandled[0].Result())
	case promise != nil:
		value = promise.Result()
	}
	return m.toJSON(value)
}

func asPromise(value goja.Value) (promise *goja.Promise) {
	if kind := value.ExportType(); kind != nil && kind == reflect.TypeOf(promise) {
		promise, _ = value.Export().(*goja.Promise)
	}
	return promise
}

func (r *run) isWriting() bool {
	for _, call := range r.open {
		if call.mayWrite {
			return true
		}
	}
	return false
}

func (r *run) failure(reason goja.Value) error {
	if object, ok := reason.(*goja.Object); ok && r.refusals[object] != nil {
		return r.refusals[object]
	}
	return thrown{reason}
}

func (m *machine) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if r := m.running; r != nil && operation == goja.PromiseRejectionReject {
		r.unhandled = append(r.unhandled, promise)
	} else if r != nil {
		r.unhandled = slices.DeleteFunc(r.unhandled, func(other *goja.Promise) bool { return other == promise })
	}
}

func (m *machine) context(r *run, tabID int) *goja.Object {
	tab := m.NewObject()
	for _, op := range ops.All() {
		if op.OnTab() {
			_ = tab.Set(Action(op), func(call goja.FunctionCall) goja.Value { return m.callTab(r, op, call.Argument(0)) })
		}
	}
	context := m.object(map[string]any{"plugin": m.identity(), "tab": tab})
	if tabID != 0 {
		_ = context.Set("tabId", tabID)
	}
	return context
}

func (m *machine) callTab(r *run, op *ops.Op, options goja.Value) goja.Value {
	data, err := m.toJSON(options)
	switch {
	case r != m.running:
		panic(m.NewTypeError("This context belongs to a command that has ended"))
	case len(r.open) >= maxOpenCalls:
		panic(m.NewTypeError("More than %d tab calls are open at once; await them", maxOpenCalls))
	case err != nil:
		panic(m.NewTypeError("The options of %s are not JSON", Action(op)))
	}
	promise, resolve, reject := m.NewPromise()
	m.lastCall++
	r.open[m.lastCall] = openCall{resolve, reject, op.Class != ops.Read || op.Finds()}
	m.send(Report{Call: &Call{ID: m.lastCall, Op: op.Name, Options: data}})
	return m.ToValue(promise)
}

func (m *machine) settleNext(r *run) error {
	m.waiting.Store(true)
	answer := (<-m.orders).Answer
	m.waiting.Store(false)
	call, open := r.open[answer.ID]
	if !open {
		return nil
	}
	delete(r.open, answer.ID)
	if failure := answer.Failure; failure != nil {
		refusal, err := m.errorFor(failure)
		if err != nil {
			return err
		}
		r.refusals[refusal] = failure
		return call.reject(refusal)
	}
	result, err := m.fromJSON(answer.Result)
	if err != nil {
		return err
	}
	return call.resolve(result)
}

// errorFor is an Error with the keys that the command line prints, and the code under its usual name too.
func (m *machine) errorFor(failure *fault.Error) (*goja.Object, error) {
	refusal, err := m.New(m.Get("Error"))
	if err != nil {
		return nil, err
	}
	printed, _ := json.Marshal(failure.Printed())
	value, err := m.fromJSON(printed)
	if err != nil {
		return nil, err
	}
	fields := value.ToObject(m.Runtime)
	for _, key := range fields.Keys() {
		_ = refusal.Set(key, fields.Get(key))
	}
	return refusal, refusal.Set("code", string(failure.Code))
}
