package firefox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"abg/adapters/program"
)

// ExtensionID is the gecko id in the extension's manifest.
const ExtensionID = "abg@agent-browser-gateway"

// portFile is where Firefox writes the port that it chose for Marionette.
const portFile = "MarionetteActivePort"

// StartOptions describe an isolated browser.
type StartOptions struct {
	ProfileDir string
	// DownloadDir, if set, takes the place of the user's own Downloads folder.
	DownloadDir string
	Headless    bool
	// Granted are optional permissions that the extension has without a prompt.
	Granted []string
	// Env is added to this process's environment, Flags to the browser's command line, and Prefs to its settings.
	Env   []string
	Flags []string
	Prefs Prefs
}

// Process is a browser that this process started, and that quits when this process does. Firefox has no pipe to be
// controlled over, so it listens on a loopback port until this process has connected, and no longer.
type Process struct {
	*Marionette
	*program.Running
}

// Start starts a browser that shows one blank tab.
func Start(ctx context.Context, options StartOptions) (*Process, error) {
	if err := prepareProfile(options); err != nil {
		return nil, err
	}
	running, err := Places().Start(options.ProfileDir, flags(options), append(environment(), options.Env...), (*exec.Cmd).Start)
	if err != nil {
		return nil, err
	}
	p := &Process{Running: running}
	if err = endWithThisProcess(running); err == nil {
		err = p.connect(ctx, options.ProfileDir)
	}
	if err != nil {
		p.Kill()
		return nil, Places().Failure("Firefox did not start: %v. %s", err, p.LastWords())
	}
	return p, nil
}

func prepareProfile(options StartOptions) error {
	dir := options.ProfileDir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A browser that was killed leaves its port behind.
	if err := os.Remove(filepath.Join(dir, portFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(writePrefs(options), writeGrants(dir, options.Granted))
}

func flags(options StartOptions) []string {
	flags := append([]string{"--profile", options.ProfileDir, "--no-remote", "--marionette"}, systemFlags()...)
	if options.Headless {
		flags = append(flags, "--headless")
	}
	return append(flags, options.Flags...)
}

func environment() []string {
	return []string{
		"MOZ_HEADLESS_WIDTH=1280", "MOZ_HEADLESS_HEIGHT=800", "MOZ_CRASHREPORTER_DISABLE=1",
		"MOZ_REMOTE_SETTINGS_DEVTOOLS=1", // Or a release build ignores services.settings.server.
	}
}

// connect takes the browser's only session, and closes the port behind it.
func (p *Process) connect(ctx context.Context, profileDir string) error {
	port, err := p.awaitPort(ctx, profileDir)
	if err == nil {
		p.Marionette, err = DialMarionette(ctx, port)
	}
	if err == nil {
		err = p.Call(ctx, "WebDriver:NewSession", Params{"pageLoadStrategy": "none", "unhandledPromptBehavior": "ignore"}, nil)
	}
	if err == nil {
		err = p.Call(ctx, "Marionette:AcceptConnections", Params{"value": false}, nil)
	}
	return err
}

func (p *Process) awaitPort(ctx context.Context, profileDir string) (int, error) {
	for look := time.Tick(10 * time.Millisecond); ; {
		written, _ := os.ReadFile(filepath.Join(profileDir, portFile))
		if port, err := strconv.Atoi(string(written)); err == nil {
			return port, nil
		}
		select {
		case <-look:
		case <-p.Exited():
			return 0, errBrowserQuit
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// LoadExtension installs an unpacked extension until the browser quits, which needs no signature, and returns its id.
func (p *Process) LoadExtension(ctx context.Context, dir string) (string, error) {
	var id struct{ Value string }
	if err := p.Call(ctx, "Addon:Install", Params{"path": dir, "temporary": true}, &id); err != nil {
		return "", Places().Failure("The browser did not load the extension: %v. %s", err, p.LastWords())
	}
	return id.Value, nil
}

// OpenAlone opens url in a new tab and closes the first. The address stays off the command line, where other users
// could read it. The session is left on the closed tab, since it would answer the open one's beforeunload dialogs.
func (p *Process) OpenAlone(ctx context.Context, url string) (err error) {
	call := func(command string, params Params, result any) {
		if err == nil {
			err = p.Call(ctx, command, params, result)
		}
	}
	var first struct{ Value string }
	var opened struct{ Handle string }
	call("WebDriver:GetWindowHandle", Params{}, &first)
	call("WebDriver:NewWindow", Params{"type": "tab"}, &opened)
	call("WebDriver:SwitchToWindow", Params{"handle": opened.Handle}, nil)
	call("WebDriver:Navigate", Params{"url": url}, nil)
	call("WebDriver:SwitchToWindow", Params{"handle": first.Value, "focus": false}, nil)
	call("WebDriver:CloseWindow", Params{}, nil)
	return err
}

// Close returns once the browser has quit.
func (p *Process) Close() {
	p.Quit(func(ctx context.Context) {
		_ = p.Call(ctx, "Marionette:Quit", Params{"flags": []string{"eForceQuit"}}, nil)
	})
}
