package daemon

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"abg/adapters/chrome"
	"abg/adapters/fault"
	"abg/adapters/link"
	"abg/gateway"
	"abg/gateway/local"
)

// launcher owns the isolated browsers. They quit when the Gateway does, since it holds their pipes.
type launcher struct {
	home   local.Home
	secret link.Secret

	mu      sync.Mutex
	running map[*launched]bool
}

type launched struct {
	gateway.LaunchOptions
	*chrome.Process
	dir string
	// cleaned is closed once the browser has quit and its temporary profile is gone.
	cleaned chan struct{}
}

func newLauncher(home local.Home, secret link.Secret) *launcher {
	_ = os.RemoveAll(home.Path("temporary")) // Left by a Gateway that was killed.
	return &launcher{home: home, secret: secret, running: map[*launched]bool{}}
}

// Launch implements gateway.Host.
func (l *launcher) Launch(ctx context.Context, options gateway.LaunchOptions) (pid int, err error) {
	if options.Browser != "chrome" {
		return 0, fault.New(fault.UnsupportedOnFirefox, "This version has no Firefox extension.").WithHint("Leave out --browser, to launch Chrome.")
	}
	noDisplay := runtime.GOOS == "linux" && options.Display["DISPLAY"] == "" && options.Display["WAYLAND_DISPLAY"] == ""
	if noDisplay && !options.Headless {
		return 0, fault.New(fault.LaunchFailed, "There is no display for the browser's window.").WithHint("Add --headless.")
	}
	browser, err := l.start(options)
	if err != nil {
		return 0, err
	}
	if options.URL == "" {
		if options.URL, err = serveBlankPage(browser.Exited()); err != nil {
			return 0, err
		}
	}
	if _, err := browser.LoadExtension(ctx, filepath.Join(browser.dir, "extension")); err != nil {
		return 0, err
	}
	return browser.PID(), browser.OpenAlone(ctx, options.URL)
}

func (l *launcher) start(options gateway.LaunchOptions) (_ *launched, err error) {
	browser := &launched{LaunchOptions: options, dir: l.home.Path("temporary", options.Run), cleaned: make(chan struct{})}
	if options.Profile != "" {
		browser.dir = l.home.Path("profiles", strings.ToLower(options.Profile))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for other := range l.running {
		if other.dir == browser.dir {
			return nil, fault.New(fault.LaunchFailed, "The profile %s is already open.", options.Profile).
				WithHint("Use its tabs, or close it first.").WithNext("abg launch --close --profile " + options.Profile)
		}
	}
	start := chrome.StartOptions{
		ProfileDir: filepath.Join(browser.dir, "browser"), Headless: options.Headless,
		Flags: []string{
			// The bar would only say what launching has already said.
			"--silent-debugger-extension-api",
			// Or a tab could be recorded only after a press on the toolbar icon. Each recording still has to be approved.
			"--allowlisted-extension-id=" + chrome.ExtensionID,
		},
	}
	for _, name := range local.DisplayVariables() {
		if value := options.Display[name]; value != "" {
			start.Env = append(start.Env, name+"="+value)
		}
	}
	err = writeExtension("chrome", filepath.Join(browser.dir, "extension"), l.secret, &sandboxConfig{options.Run, options.Profile, options.AllowEval})
	if err == nil {
		browser.Process, err = chrome.Start(start)
	}
	if err != nil {
		browser.removeIfTemporary()
		return nil, err
	}
	l.running[browser] = true
	go func() {
		<-browser.Exited()
		browser.removeIfTemporary()
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, browser)
		close(browser.cleaned)
	}()
	return browser, nil
}

func (b *launched) removeIfTemporary() {
	if b.Profile == "" {
		_ = os.RemoveAll(b.dir)
	}
}

// CloseLaunched implements gateway.Host.
func (l *launcher) CloseLaunched(chosen func(gateway.LaunchOptions) bool) (runs []string) {
	var closing sync.WaitGroup
	l.mu.Lock()
	for browser := range l.running {
		if chosen(browser.LaunchOptions) {
			runs = append(runs, browser.Run)
			closing.Go(func() {
				browser.Close()
				<-browser.cleaned
			})
		}
	}
	l.mu.Unlock()
	closing.Wait()
	return runs
}

// serveBlankPage stands in for about:blank, which cannot be shared because it is not http.
func serveBlankPage(until <-chan struct{}) (url string, err error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>New tab</title>")
	})}
	go func() { _ = server.Serve(listener) }()
	go func() {
		<-until
		_ = server.Close()
	}()
	return "http://" + listener.Addr().String() + "/", nil
}
