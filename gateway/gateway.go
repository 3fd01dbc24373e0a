// Package gateway runs operations on shared tabs, all through one gate: consent, approval, audit.
package gateway

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"sync"

	"abg/adapters"
	"abg/gateway/audit"
	"abg/gateway/internal/outline"
	"abg/gateway/internal/shares"
	"abg/gateway/internal/stream"
	"abg/gateway/ops"
	"abg/gateway/plugins"
)

// Config is what a Gateway is made of.
type Config struct {
	// SharesPath is the file that keeps refs across restarts.
	SharesPath string
	// Ledger, if set, keeps them in place of that file.
	Ledger Ledger
	// Audit gets the shares that begin and end, and what a dashboard does. Any other call brings the sink for its own row.
	Audit audit.Sink
	// Kinds has an unconnected Adapter for each kind of browser, to say what it could do.
	Kinds map[string]adapters.Adapter
	// Captures, if set, is shared with other Gateways, so that they have one bound on its memory.
	Captures *Captures
	// Host and Plugins are nil where the Gateway is not on the user's machine.
	Host    Host
	Plugins *plugins.Host
	Pairing Pairing
	Log     *slog.Logger
}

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

// Gateway connects callers to the tabs that browsers share.
type Gateway struct {
	config Config
	shares *shares.Registry
	// handlers are made at the first call, since in Cloud most Gateways are idle.
	handlers func() map[string]handler
	outlines outline.Memory
	cuts     cutHistory
	stream   stream.Hub
	studio   studio
	// forward is set in a Directory.
	forward Forward

	flowRecordings flowRecordings
}

// New returns a Gateway with no browser connected.
func New(config Config) (*Gateway, error) {
	config.Captures = cmp.Or(config.Captures, &Captures{})
	g := &Gateway{config: config}
	g.handlers = sync.OnceValue(g.allHandlers)
	var err error
	file := shares.File{Path: config.SharesPath, Recover: func() (int, error) { return audit.LastRef(config.Audit) }}
	g.shares, err = shares.Open(cmp.Or(config.Ledger, Ledger(&file)), func(change shares.Change) {
		g.outlines.Forget(change.Ref)
		g.config.Captures.Forget(change.Browser, change.Ref)
		g.cuts.forget(change.Ref)
		if change.Ended == "" && !change.Resumed {
			g.cuts.begin(change.Ref)
		}
		if change.Ended != "" {
			g.flowRecordings.end(change.Ref, string(change.Ended))
		}
		g.logShare(change)
	})
	return g, err
}

// CheckShares fails if a Gateway could not start with that SharesPath. It changes nothing.
func CheckShares(path string) error { return shares.Check(path) }

// Attach makes a browser's shares available until its link breaks.
func (g *Gateway) Attach(adapter adapters.Adapter) error { return g.shares.Serve(adapter) }

// Dismiss ends the shares of a browser profile that may no longer connect.
func (g *Gateway) Dismiss(profileID string) { g.shares.EndProfile(profileID) }

// Close closes the launched browsers and breaks every link, which fails the calls that are running.
func (g *Gateway) Close() {
	g.studio.stop(lastFootageTime)
	g.closeLaunched(func(LaunchOptions) bool { return true })
	g.flowRecordings.end("", "gateway_stopped")
	g.stream.Disable()
	g.shares.Close()
	// If the browser did not answer, the broken link has ended the recording, and its index is being written.
	g.studio.stop(lastFootageTime)
}

func (g *Gateway) logShare(change shares.Change) {
	row := audit.Row{Action: "share", Ref: change.Ref, TabID: change.TabID, Origin: change.Origin, Outcome: audit.OK}
	switch change.Ended {
	case "":
		row.Note("accessMode", change.AccessMode)
	case adapters.Revoked:
		return // The command has its own row.
	default:
		row.Action, row.Reason = "revoke", string(change.Ended)
	}
	if _, err := g.config.Audit.Append(row); err != nil {
		g.config.Log.Error("a change of shares was not logged", "ref", change.Ref, "error", err)
	}
}

func (g *Gateway) allHandlers() map[string]handler {
	all := map[string]handler{
		"status": g.status, "start": g.status, "stop": g.stop, "setup": g.setup, "launch": g.launch,
		"tabs": g.tabs, "inspect": g.inspect, "capabilities": g.capabilities, "raise": raise, "revoke": revoke,
		"audit": newestRows, "audit verify": verifyAudit, "audit repair": repairAudit, "activity": activity,
	}
	maps.Copy(all, g.readingHandlers())
	maps.Copy(all, g.actingHandlers())
	maps.Copy(all, g.inspectingHandlers())
	maps.Copy(all, g.pointingHandlers())
	maps.Copy(all, g.automatingHandlers())
	maps.Copy(all, g.pairingHandlers())
	maps.Copy(all, clientHandlers())
	for _, op := range ops.All() {
		if op.IsPaged() {
			all[op.Name] = g.paged(all[op.Name])
		}
	}
	return all
}
