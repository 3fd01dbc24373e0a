package admin

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/call"
)

// Host is the installation that the Gateway runs in.
type Host interface {
	Port() int
	// Setup writes the extensions, and returns their folders by browser and the code for a packaged one.
	Setup() (folders map[string]string, linkCode string, err error)
	// Launch starts an isolated browser whose extension will introduce itself with options.Run.
	Launch(ctx context.Context, options LaunchOptions) (pid int, err error)
	// CloseLaunched closes the launched browsers that are chosen, and returns their runs once they have quit.
	CloseLaunched(chosen func(LaunchOptions) bool) (runs []string)
	// Stop makes the Gateway quit once it has answered the calls that are running.
	Stop()
}

// LaunchOptions describe an isolated browser.
type LaunchOptions struct {
	Run, Browser, URL, Profile string
	Headless, AllowEval        bool
	// Display is the caller's display variables, since the Gateway may have started without any.
	Display map[string]string
}

func (a *Admin) stop(context.Context, *call.Invocation) (any, error) {
	a.Host.Stop()
	return map[string]any{"ok": true, "running": false}, nil
}

func (a *Admin) setup(context.Context, *call.Invocation) (any, error) {
	folders, linkCode, err := a.Host.Setup()
	return map[string]any{"ok": true, "extensions": folders, "port": a.Host.Port(), "linkCode": linkCode}, err
}

func (a *Admin) launch(ctx context.Context, in *call.Invocation) (any, error) {
	options := LaunchOptions{
		Run: rand.Text(), Browser: in.Params.String("browser"), URL: in.Params.String("url"), Profile: in.Params.String("profile"),
		Headless: in.Params.Bool("headless"), AllowEval: in.Params.Bool("allowEval"), Display: in.Caller.Env,
	}
	if in.Params.Bool("close") {
		closed := a.CloseLaunched(func(other LaunchOptions) bool {
			return options.Profile == "" || strings.EqualFold(other.Profile, options.Profile)
		})
		return map[string]any{"ok": true, "closed": closed}, nil
	}
	if err := in.LogPending(); err != nil {
		return nil, err
	}
	pid, err := a.Host.Launch(ctx, options)
	if err == nil {
		err = a.awaitFirstPage(ctx, in, options.Run)
	}
	if err != nil {
		a.CloseLaunched(func(other LaunchOptions) bool { return other.Run == options.Run })
		return nil, err
	}
	return map[string]any{"ok": true, "ref": in.Share.Ref, "tabId": in.Share.TabID, "pid": pid}, nil
}

func (a *Admin) awaitFirstPage(ctx context.Context, in *call.Invocation, run string) error {
	share, err := a.Shares.Launched(ctx, run)
	if err != nil {
		return err
	}
	in.Bind(share)
	_, err = adapters.WaitFor.On(ctx, in.Tab, adapters.WaitArgs{Load: "domcontentloaded"})
	if errors.Is(err, fault.PageUnavailable) {
		return fault.New(fault.NavigationFailed, "The browser could not load the page.")
	}
	return err
}

// CloseLaunched closes the launched browsers that are chosen, and says how many.
func (a *Admin) CloseLaunched(chosen func(LaunchOptions) bool) int {
	if a.Host == nil {
		return 0
	}
	runs := a.Host.CloseLaunched(chosen)
	for _, run := range runs {
		a.Shares.EndRun(run)
	}
	return len(runs)
}
