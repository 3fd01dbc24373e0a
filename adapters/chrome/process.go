package chrome

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/extensions"
	"github.com/chromedp/cdproto/target"

	"abg/adapters/fault"
)

// ExtensionID follows from the key in the extension's manifest.
const ExtensionID = "fbkceonhfeogdllkebalibpmaanfohng"

// quitTime is how long a browser gets to save its profile before it is killed.
const quitTime = 5 * time.Second

// StartOptions describe an isolated browser.
type StartOptions struct {
	ProfileDir string
	Headless   bool
	// Env is added to this process's environment.
	Env []string
	// Flags are added to the browser's command line.
	Flags []string
}

// Process is a browser that this process started. It is controlled over a pipe, so it has no debugging port that
// another program could reach, and it quits when this process does.
type Process struct {
	*Pipe
	process  *os.Process
	logPath  string
	headless bool
	exited   chan struct{}
}

// Start starts a browser that shows one blank tab.
func Start(options StartOptions) (*Process, error) {
	program, err := Find()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(options.ProfileDir, 0o700); err != nil {
		return nil, err
	}
	cmd := exec.Command(program, flags(options)...)
	cmd.Env = append(os.Environ(), options.Env...)
	p := &Process{logPath: filepath.Join(options.ProfileDir, "browser.log"), headless: options.Headless, exited: make(chan struct{})}
	if err := p.start(cmd); err != nil {
		return nil, fault.New(fault.LaunchFailed, "%s did not start: %v.", program, err)
	}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

func (p *Process) start(cmd *exec.Cmd) error {
	log, logErr := os.Create(p.logPath)
	browserReads, weWrite, inErr := os.Pipe()
	weRead, browserWrites, outErr := os.Pipe()
	defer closeAll(log, browserReads, browserWrites)
	err := errors.Join(logErr, inErr, outErr)
	if err == nil {
		cmd.Stderr = log
		err = startWithPipes(cmd, browserReads, browserWrites)
	}
	if err != nil {
		closeAll(weWrite, weRead)
		return err
	}
	p.process, p.Pipe = cmd.Process, newPipe(weRead, weWrite)
	return nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func flags(options StartOptions) []string {
	flags := []string{
		"--user-data-dir=" + options.ProfileDir, "--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		"--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		// The user's keychain stays out of an isolated profile.
		"--password-store=basic", "--use-mock-keychain",
	}
	if options.Headless {
		// Chrome would load its address bar's pop-ups ahead of time, which is half the work of starting.
		flags = append(flags, "--headless", "--screen-info={1280x800}", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chrome does not start as root otherwise.
	}
	return append(append(flags, options.Flags...), "about:blank")
}

// PID is the browser's process id.
func (p *Process) PID() int { return p.process.Pid }

// Exited is closed when the browser has quit.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// LoadExtension installs an unpacked extension until the browser quits, and returns its id.
func (p *Process) LoadExtension(ctx context.Context, dir string) (string, error) {
	loaded, err := cdp.Call(ctx, p.Session(""), extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: dir})
	if err != nil {
		return "", fault.New(fault.LaunchFailed, "The browser did not load the extension: %v. %s", err, p.lastWords())
	}
	return loaded.ID, nil
}

// OpenAlone opens url in a new tab and closes the others. The address stays off the command line, where other users
// could read it, and the tab has no blank page to go back to.
func (p *Process) OpenAlone(ctx context.Context, url string) error {
	root := p.Session("")
	all, err := cdp.Call(ctx, root, target.GetTargets, target.GetTargetsParams{})
	blank := slices.DeleteFunc(all.TargetInfos, func(info *target.Info) bool { return info.Type != "page" })
	if err == nil && p.headless && len(blank) > 0 {
		err = p.fillScreen(ctx, blank[0].TargetID)
	}
	if err == nil {
		_, err = cdp.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: url})
	}
	for _, info := range blank {
		if err == nil {
			_, err = cdp.Call(ctx, root, target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
		}
	}
	return err
}

// fillScreen does what a flag could, but a flag would also size every approval window.
func (p *Process) fillScreen(ctx context.Context, tab target.ID) error {
	window, err := cdp.Call(ctx, p.Session(""), browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: tab})
	if err == nil {
		bounds := browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: "maximized"}}
		_, err = cdp.Call(ctx, p.Session(""), browser.SetWindowBounds, bounds)
	}
	return err
}

// Close returns once the browser has quit.
func (p *Process) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), quitTime)
	defer cancel()
	_, _ = cdp.Call(ctx, p.Session(""), browser.Close, cdp.Empty{})
	select {
	case <-p.exited:
	case <-ctx.Done():
		_ = p.process.Kill()
		<-p.exited
	}
}

func (p *Process) lastWords() string {
	log, _ := os.ReadFile(p.logPath)
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], " ")
}
