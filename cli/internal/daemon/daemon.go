// Package daemon wires the Gateway, its doors and the browsers' adapters together.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/gorilla/websocket"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/adapters/link"
	"abg/adapters/safari"
	"abg/cli/internal/kinds"
	"abg/extensions"
	"abg/gateway"
	"abg/gateway/audit"
	"abg/gateway/local"
	"abg/gateway/plugins"
	"abg/gateway/server"
	"abg/remote"
)

const (
	// lockTime lets a Gateway that is stopping finish.
	lockTime  = 3 * time.Second
	drainTime = 3 * time.Second
)

const (
	sharesName      = "shares.json"
	grantsName      = "remote.json"
	pluginStateName = "plugin-state.json"
)

// allKinds has every kind of browser with no link, where it can say only what it supports.
func allKinds() map[string]adapters.Adapter {
	all := kinds.OnDesktop(nil)
	all["safari"] = safari.Adapter{}
	return all
}

// host implements gateway.Host.
type host struct {
	home   local.Home
	secret link.Secret
	stop   context.CancelFunc
	*launcher
}

func (h *host) Port() int { return h.home.Port }
func (h *host) Stop()     { h.stop() }

// Run serves until the context ends or `abg stop` is called. ready is called once it listens.
func Run(ctx context.Context, home local.Home, log *slog.Logger, ready func()) error {
	if err := home.Create(); err != nil {
		return err
	}
	unlock, err := home.Lock(local.GatewayLock, lockTime)
	if err != nil {
		return err
	}
	defer unlock()
	if home.Joined() {
		return forward(ctx, home, log, ready)
	}
	key, err := loadLinkKey(home)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	secret := link.Secret{Key: key, Port: home.Port}
	sink := audit.NewFile(home.Dir, audit.DefaultRotateBytes)
	defer func() {
		if err := sink.Sync(); err != nil {
			log.Error("the last rows may not be on disk", "error", err)
		}
	}()
	var gate *gateway.Gateway
	pairing := remote.Open(remote.Config{
		StatePath: home.Path(grantsName), TailnetDir: home.Path("tailnet"), Audit: sink, Companion: extensions.Companion(), Log: log,
		Phone: func(conn *link.Conn, uploadKey []byte) error { return servePhone(gate, conn, uploadKey) },
	})
	gate, err = gateway.New(gateway.Config{
		SharesPath: home.Path(sharesName), Audit: sink, Pairing: pairing, Log: log,
		Kinds: allKinds(),
		Host:  &host{home, secret, stop, newLauncher(home, secret)},
		Plugins: plugins.NewHost(plugins.Config{
			Dir: home.Path(local.PluginsFolder), StatePath: home.Path(pluginStateName), Engine: home.PluginEngine, Log: log,
		}),
	})
	if err != nil {
		return err
	}
	pairing.Start(gate)
	defer pairing.Close(drainTime)
	calls := &server.Calls{Do: gate.Do, Log: log}
	doors, err := server.Start(server.Config{
		Home: home, JoinStream: gate.JoinStream, Log: log,
		Client: func(stream server.Stream) {
			calls.Serve(stream, gateway.Call{Caller: gateway.Caller{Local: true}, Audit: sink})
		},
		Extension: func(socket *websocket.Conn) {
			// A socket that merely closes is no news, and a browser that redials would fill the log with it.
			if failure, ok := errors.AsType[*fault.Error](serveExtension(gate, pairing, socket, secret)); ok {
				log.Warn("a link was refused", "error", failure, "hint", failure.Hint)
			}
		},
	})
	if err != nil {
		gate.Close()
		return err
	}
	ready()
	<-ctx.Done()
	doors.Close()
	gate.Close()
	calls.Drain(drainTime)
	return nil
}

func serveExtension(gate *gateway.Gateway, pairing *remote.Service, socket *websocket.Conn, secret link.Secret) error {
	conn, err := link.Accept(socket, secret)
	if err != nil {
		return err
	}
	defer conn.Close()
	adapter := kinds.OnDesktop(conn)[conn.Browser().Kind]
	if adapter == nil {
		return fault.New(fault.ProtocolMismatch, "This Gateway has no adapter for %.32q.", conn.Browser().Kind).WithHint("Update abg.")
	}
	conn.ServeDashboard(gate.Dashboard(conn.Browser()))
	defer pairing.Welcome(link.Desktop{Conn: conn})()
	return gate.Attach(adapter)
}
