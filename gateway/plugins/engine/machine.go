package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

const (
	maxCallDepth = 5000
	maxLogLines  = 1000
)

// machine is an interpreter with the host API in it, and nothing else of the outside.
type machine struct {
	*goja.Runtime
	send    func(Report)
	orders  <-chan Order
	waiting atomic.Bool
	// The script may replace the global JSON, so these are taken before it runs.
	parse, stringify goja.Callable

	script               Script
	registered           Registered
	commands, transforms map[string]goja.Callable
	logged, lastCall     int
	running              *run
}

func newMachine(send func(Report), orders <-chan Order) *machine {
	m := &machine{Runtime: goja.New(), send: send, orders: orders, commands: map[string]goja.Callable{}, transforms: map[string]goja.Callable{}}
	m.SetMaxCallStackSize(maxCallDepth)
	// A sourceMappingURL comment would have the parser read a file.
	m.SetParserOptions(parser.WithDisableSourceMaps)
	m.SetPromiseRejectionTracker(m.trackRejection)
	builtIn := m.Get("JSON").ToObject(m.Runtime)
	m.parse, _ = goja.AssertFunction(builtIn.Get("parse"))
	m.stringify, _ = goja.AssertFunction(builtIn.Get("stringify"))
	return m
}

func (m *machine) follow(order Order) (done Done) {
	m.logged = 0
	var result any
	var err error
	switch {
	case order.Load != nil:
		result, err = m.load(*order.Load)
	case order.Transform != nil:
		result, err = m.transform(*order.Transform)
	case order.Command != nil:
		if done.Result, err = m.command(*order.Command); err == nil {
			return done
		}
	}
	if err == nil {
		done.Result, err = json.Marshal(result)
	}
	if err != nil {
		return Done{Failure: m.explain(err)}
	}
	return done
}

func (m *machine) load(script Script) (Registered, error) {
	m.script = script
	_ = m.Set("abg", m.object(map[string]any{
		"version": ops.Version, "plugin": m.identity(), "log": m.log,
		"registerCommand":   m.registering(m.commands, &m.registered.Commands),
		"registerTransform": m.registering(m.transforms, &m.registered.Transforms),
		"registerContent":   func(selector string) { m.registered.Content = append(m.registered.Content, selector) },
	}))
	parsed, err := parser.ParseFile(nil, script.Path, script.Source, 0, parser.WithDisableSourceMaps)
	if mistakes, ok := errors.AsType[parser.ErrorList](err); ok {
		at := mistakes[0].File.Position(mistakes[0].Offset)
		return m.registered, fmt.Errorf("%s, line %d, column %d: %s", script.Path, at.Line, at.Column, mistakes[0].Message)
	}
	var program *goja.Program
	if err == nil {
		program, err = goja.CompileAST(parsed, false)
	}
	if err == nil {
		_, err = m.RunProgram(program)
	}
	return m.registered, err
}

func (m *machine) object(fields map[string]any) *goja.Object {
	object := m.NewObject()
	for name, value := range fields {
		_ = object.Set(name, value) // A new object takes any property.
	}
	return object
}

func (m *machine) identity() *goja.Object {
	identity := m.object(map[string]any{"name": m.script.Name})
	if m.script.Version != "" {
		_ = identity.Set("version", m.script.Version)
	}
	return identity
}

func (m *machine) log(message string) {
	if m.logged++; m.logged <= maxLogLines {
		m.send(Report{Log: new(fmt.Sprintf("%.4000s", message))})
	}
}

func (m *machine) registering(table map[string]goja.Callable, names *[]string) func(goja.FunctionCall) goja.Value {
	return func(call goja.FunctionCall) goja.Value {
		name, _ := call.Argument(0).Export().(string)
		function, ok := goja.AssertFunction(call.Argument(1))
		if !ok || !regexp.MustCompile(`^[\pL\pN][\pL\pN_.:-]{0,63}$`).MatchString(name) {
			panic(m.NewTypeError("Registering takes a name of one word, and a function"))
		}
		if table[name] = function; !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
		return goja.Undefined()
	}
}

func (m *machine) transform(order Transform) ([]string, error) {
	for i, text := range order.Texts {
		value, err := m.transforms[order.Name](goja.Undefined(), m.ToValue(text))
		if err != nil {
			return nil, err
		}
		if !goja.IsString(value) {
			return nil, fmt.Errorf("the transform %s did not return a string", order.Name)
		}
		order.Texts[i] = value.String()
	}
	return order.Texts, nil
}

// thrown is a value that a script threw, or rejected a promise with.
type thrown struct{ value goja.Value }

func (thrown) Error() string { return "a value was thrown" }

func (m *machine) explain(err error) *fault.Error {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return failure
	}
	text := err.Error
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		text = func() string { return fmt.Sprintf("it recursed more than %d calls deep", maxCallDepth) }
	} else if exception, ok := errors.AsType[*goja.Exception](err); ok {
		text = func() string { return m.describe(exception.Value()) }
	} else if rejection, ok := errors.AsType[thrown](err); ok {
		text = func() string { return m.describe(rejection.value) }
	}
	message := "it threw a value that cannot be shown"
	_ = m.Try(func() { message = text() })
	return fault.New(fault.PluginFailed, "%.2000s.", strings.TrimSuffix(message, "."))
}

// describe gives an error's text and the innermost place in the script.
func (m *machine) describe(value goja.Value) string {
	object, ok := value.(*goja.Object)
	if !ok {
		return value.String()
	}
	stack := object.Get("stack")
	if stack == nil {
		text, _ := m.toJSON(value)
		return string(text)
	}
	if at := regexp.MustCompile(regexp.QuoteMeta(m.script.Path) + `:(\d+):(\d+)`).FindStringSubmatch(stack.String()); at != nil {
		return fmt.Sprintf("%s, line %s, column %s: %s", m.script.Path, at[1], at[2], value)
	}
	return value.String()
}

func (m *machine) toJSON(value goja.Value) (json.RawMessage, error) {
	text, err := m.stringify(goja.Undefined(), value)
	if err != nil || goja.IsUndefined(text) {
		return json.RawMessage("null"), err
	}
	data := json.RawMessage(text.String())
	if len(data) > fault.MaxMessageBytes {
		return nil, fault.OverLimit("value")
	}
	if !json.Valid(data) {
		return nil, errors.New("the value is nested too deeply for JSON")
	}
	return data, nil
}

func (m *machine) fromJSON(data []byte) (goja.Value, error) {
	return m.parse(goja.Undefined(), m.ToValue(string(data)))
}
