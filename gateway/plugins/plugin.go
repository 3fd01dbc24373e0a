package plugins

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"abg/adapters/fault"
	"abg/gateway/plugins/engine"
)

const (
	loadTime = 3 * time.Second
	// idleTime is how long a process is kept for the plugin's next use.
	idleTime = 5 * time.Minute
)

// Plugin is one version of a plugin, as it was when its folder was read. None of it runs until it is needed.
type Plugin struct {
	Manifest
	config Config
	script engine.Script
	// flaw is what is wrong with its files.
	flaw error

	mu         sync.Mutex
	registered *engine.Registered
	idle       *process
	retired    bool
	idleTimer  *time.Timer
}

func newPlugin(config Config, folder fs.FS, shown, folderName string) *Plugin {
	p := &Plugin{config: config}
	p.Manifest, p.script, p.flaw = readFolder(folder, shown, folderName)
	return p
}

// Registered runs the script, if it never has, and returns what it offers.
func (p *Plugin) Registered(ctx context.Context) (engine.Registered, error) {
	return p.load(ctx, p.keepIdle)
}

// Peek is Registered for a caller that will run nothing, so no process is kept.
func (p *Plugin) Peek(ctx context.Context) (engine.Registered, error) {
	return p.load(ctx, (*process).end)
}

func (p *Plugin) load(ctx context.Context, afterwards func(*process)) (engine.Registered, error) {
	p.mu.Lock()
	registered := p.registered
	p.mu.Unlock()
	switch {
	case p.flaw != nil:
		return engine.Registered{}, p.flaw
	case registered != nil:
		return *registered, nil
	}
	running, err := p.take(ctx)
	if err != nil {
		return engine.Registered{}, err
	}
	afterwards(running)
	return p.load(ctx, afterwards)
}

// Offers fails unless the script registers the command.
func (p *Plugin) Offers(ctx context.Context, command string) error {
	registered, err := p.Registered(ctx)
	if err == nil && !slices.Contains(registered.Commands, command) {
		err = invalid("The plugin %s has no command %.64q. It has: %s.", p.Name, command, cmp.Or(strings.Join(registered.Commands, ", "), "none")).
			WithNext("abg " + p.Name + " --help")
	}
	return err
}

// Run runs a command until it ends or the context does.
func (p *Plugin) Run(ctx context.Context, command engine.Command, tab TabCalls) (json.RawMessage, error) {
	return p.follow(ctx, engine.Order{Command: &command}, tab)
}

// Transform passes each text through one of the registered transforms.
func (p *Plugin) Transform(ctx context.Context, name string, texts ...string) (changed []string, err error) {
	result, err := p.follow(ctx, engine.Order{Transform: &engine.Transform{Name: name, Texts: texts}}, nil)
	if err == nil {
		err = json.Unmarshal(result, &changed)
	}
	return changed, err
}

func (p *Plugin) follow(ctx context.Context, order engine.Order, tab TabCalls) (json.RawMessage, error) {
	running, err := p.take(ctx)
	if err != nil {
		return nil, err
	}
	defer p.keepIdle(running)
	result, err := running.follow(ctx, order, tab)
	return result, p.asPluginError(err, "failed")
}

func (p *Plugin) asPluginError(err error, what string) error {
	if err == nil {
		return nil
	}
	failure := *fault.From(err)
	if errors.Is(err, context.DeadlineExceeded) {
		failure.Message = "It did not finish in time."
	}
	failure.Message = "The plugin " + p.Name + " " + what + ": " + failure.Message
	return &failure
}

// take gives a process that nothing else is using, so that a command that loops holds up no other.
func (p *Plugin) take(ctx context.Context) (*process, error) {
	if running := p.takeIdle(); running != nil {
		return running, nil
	}
	running, err := startProcess(p.config, p.Name)
	if err != nil {
		return nil, p.asPluginError(err, "could not be started")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, loadTime, broken("%s ran for more than %v.", p.script.Path, loadTime))
	defer cancel()
	var registered engine.Registered
	result, err := running.follow(ctx, engine.Order{Load: &p.script}, nil)
	if err == nil {
		err = json.Unmarshal(result, &registered)
	}
	if err != nil {
		running.end()
		return nil, p.asPluginError(err, "does not load")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.registered = &registered
	return running, nil
}

func (p *Plugin) takeIdle() (running *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if running, p.idle = p.idle, nil; running != nil {
		p.idleTimer.Stop()
	}
	return running
}

func (p *Plugin) keepIdle(running *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if running.spent || p.retired || p.idle != nil {
		running.end()
		return
	}
	p.idle, p.idleTimer = running, time.AfterFunc(idleTime, p.rest)
}

func (p *Plugin) rest() {
	if running := p.takeIdle(); running != nil {
		running.end()
	}
}

// retire lets the commands that are running finish, and keeps no process after them.
func (p *Plugin) retire() {
	p.mu.Lock()
	p.retired = true
	p.mu.Unlock()
	p.rest()
}
