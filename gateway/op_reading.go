package gateway

import (
	"context"

	"abg/adapters"
)

func (g *Gateway) readingHandlers() map[string]handler {
	return map[string]handler{"read": read, "get": get, "snapshot": snapshot, "screenshot": screenshot, "wait": wait}
}

func read(ctx context.Context, in *invocation) (any, error) {
	if in.Params.Bool("editableValue") {
		return adapters.GetProperty.On(ctx, in.tab, adapters.GetArgs{Target: in.target(), Property: "editable-value"})
	}
	format := in.Params.String("format")
	content, err := adapters.ReadPage.On(ctx, in.tab, adapters.ReadArgs{
		Target: in.target(), Format: format, IncludeHidden: in.Params.Bool("includeHidden"),
	})
	if format == "json" {
		return paged(content, format, in.Params, cutItems), err
	}
	return paged(content, format, in.Params, cutText), err
}

func get(ctx context.Context, in *invocation) (any, error) {
	return adapters.GetProperty.On(ctx, in.tab, adapters.GetArgs{
		Target: in.target(), Property: in.Params.String("property"), Name: in.Params.String("name"), Props: in.Params.List("props"),
	})
}

func snapshot(ctx context.Context, in *invocation) (any, error) {
	args := adapters.SnapshotArgs{Target: in.target(), InteractiveOnly: in.Params.Bool("interactiveOnly"), Compact: in.Params.Bool("compact")}
	content, err := adapters.TakeSnapshot.On(ctx, in.tab, args)
	if args.Compact {
		return paged(content, "snapshot", in.Params, cutLines), err
	}
	return paged(content, "elements", in.Params, cutItems), err
}
