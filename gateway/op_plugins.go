package gateway

import (
	"context"

	"abg/gateway/ops"
	"abg/gateway/plugins"
)

func (g *Gateway) automatingHandlers() map[string]handler {
	host := g.config.Plugins
	return map[string]handler{
		"record flow": g.recordFlow, "replay": g.replay,
		"plugin run": g.runPlugin,
		"plugin list": func(ctx context.Context, in *invocation) (any, error) {
			return host.List(ctx, in.Params.String("name"), !in.Params.Bool("localOnly"))
		},
		"plugin types": func(context.Context, *invocation) (any, error) {
			return map[string]string{"declarations": plugins.Declarations()}, nil
		},
		// The caller writes the files, so the Gateway never writes where a request tells it to.
		"plugin new": func(_ context.Context, in *invocation) (any, error) {
			return map[string]any{"files": plugins.Starter(in.Params.String("name"))}, ops.CheckPluginName(in.Params.String("name"))
		},
		"plugin install": g.installPlugin,
		"plugin update":  changingPlugins(host.Update),
		"plugin reload":  changingPlugins(host.Reload),
		"plugin enable":  g.switchingPlugin(true),
		"plugin disable": g.switchingPlugin(false),
		"plugin uninstall": loggedFirst(func(_ context.Context, in *invocation) (any, error) {
			keptAt, err := host.Uninstall(in.Params.String("name"))
			return struct {
				OK     bool   `json:"ok"`
				Name   string `json:"name"`
				KeptAt string `json:"keptAt,omitempty"`
			}{true, in.Params.String("name"), keptAt}, err
		}),
	}
}

// loggedFirst keeps a change to the installation from running unlogged.
func loggedFirst(change handler) handler {
	return func(ctx context.Context, in *invocation) (any, error) {
		if in.Policy.ReadOnly {
			return nil, readOnlyCaller()
		}
		if err := in.logPending(); err != nil {
			return nil, err
		}
		return change(ctx, in)
	}
}

type changedPlugin struct {
	OK bool `json:"ok"`
	plugins.Info
}

func (g *Gateway) installPlugin(ctx context.Context, in *invocation) (any, error) {
	source, err := plugins.ParseSource(in.Params.String("source"))
	if err != nil {
		return nil, err
	}
	in.row.Note("source", source)
	return loggedFirst(func(ctx context.Context, in *invocation) (any, error) {
		info, err := g.config.Plugins.Install(ctx, source, in.Params.Bool("link"))
		if err == nil {
			in.row.Note("name", info.Name)
		}
		return changedPlugin{true, info}, err
	})(ctx, in)
}

func changingPlugins(change func(ctx context.Context, name string) ([]plugins.Info, error)) handler {
	return loggedFirst(func(ctx context.Context, in *invocation) (any, error) {
		infos, err := change(ctx, in.Params.String("name"))
		return map[string]any{"ok": true, "plugins": infos}, err
	})
}

func (g *Gateway) switchingPlugin(on bool) handler {
	return loggedFirst(func(ctx context.Context, in *invocation) (any, error) {
		info, err := g.config.Plugins.SetEnabled(ctx, in.Params.String("name"), on)
		return changedPlugin{true, info}, err
	})
}
