package gateway

import (
	"context"
	"encoding/json"
	"math"

	"abg/adapters"
	"abg/gateway/internal/markup"
)

func (g *Gateway) readingHandlers() map[string]handler {
	return map[string]handler{
		"read": g.read, "get": get, "snapshot": g.snapshot, "screenshot": screenshot, "wait": wait,
		"is-visible": telling("visible"), "is-enabled": telling("enabled"), "is-checked": telling("checked"),
		"find": g.find, "find nth": g.find, "describe": describe, "table": table, "validate editable": validateEditable,
		"frames": frames, "pdf": pdf,
	}
}

func (g *Gateway) read(ctx context.Context, in *invocation) (_ any, err error) {
	defer func() { err = g.redactFailure(ctx, in, err) }()
	if in.Params.Bool("editableValue") {
		return g.readEditable(ctx, in)
	}
	args := adapters.ReadArgs{Target: in.target(), Format: in.Params.String("format"), IncludeHidden: in.Params.Bool("includeHidden")}
	content, plugin, warning := g.siteMarkdown(ctx, in, args)
	if plugin == "" {
		content, err = adapters.ReadPage.On(ctx, in.tab, args)
	}
	if err == nil && in.redacts() {
		err = g.redactContent(ctx, in, &content, &warning)
	}
	cut := cutText
	if args.Format == "json" {
		cut = cutItems
	}
	result := contentCapture(content, args.Format, cut)
	if plugin != "" {
		result.fields["plugin"] = plugin
		in.row.Note("plugin", plugin)
	}
	if warning != "" {
		result.fields["warning"] = warning
	}
	return result, err
}

func (g *Gateway) readEditable(ctx context.Context, in *invocation) (any, error) {
	property, err := adapters.GetProperty.On(ctx, in.tab, adapters.GetArgs{Target: in.target(), Property: "editable-value"})
	if err != nil || !in.redacts() {
		return property, err
	}
	content := adapters.Content{Items: []json.RawMessage{property.Value}}
	err = g.redactContent(ctx, in, &content)
	property.Value = content.Items[0]
	return property, err
}

func get(ctx context.Context, in *invocation) (any, error) {
	return adapters.GetProperty.On(ctx, in.tab, adapters.GetArgs{
		Target: in.target(), Property: in.Params.String("property"), Name: in.Params.String("name"), Props: in.Params.List("props"),
		Reveal: in.Params.Bool("reveal"),
	})
}

func telling(property string) handler {
	return func(ctx context.Context, in *invocation) (any, error) {
		return adapters.GetProperty.On(ctx, in.tab, adapters.GetArgs{Target: in.target(), Property: property})
	}
}

func describe(ctx context.Context, in *invocation) (any, error) {
	// The grid comes first: measuring scrolls to an element, which moves the boxes.
	grid, err := in.grid(ctx)
	if err != nil {
		return nil, err
	}
	content, err := adapters.Describe.On(ctx, in.tab, in.target())
	result := contentCapture(content, "elements", cutItems)
	if grid != nil {
		result.fields["grid"] = grid
	}
	return result, err
}

type gridCell struct {
	Row    int `json:"row"`
	Column int `json:"column"`
	adapters.Point
}

func (in *invocation) grid(ctx context.Context) (cells []gridCell, err error) {
	if !in.Params.Has("grid") {
		return nil, nil
	}
	page, err := adapters.Measure.On(ctx, in.tab, in.target())
	area := page.Box
	if in.target() == (adapters.Target{}) {
		area = adapters.Box{Width: page.Viewport.Width, Height: page.Viewport.Height}
	}
	centre := func(start, length float64, index, count int) float64 {
		return math.Round(start + length*(float64(index)+0.5)/float64(count))
	}
	columns, rows := in.Params.Grid()
	for row := range rows {
		for column := range columns {
			point := adapters.Point{X: centre(area.X, area.Width, column, columns), Y: centre(area.Y, area.Height, row, rows)}
			cells = append(cells, gridCell{row, column, point})
		}
	}
	return cells, err
}

func validateEditable(ctx context.Context, in *invocation) (any, error) {
	content, err := adapters.ReadDraft.On(ctx, in.tab, in.target())
	issues, more := markup.Check(content.Text, in.Params.List("rules"))
	return struct {
		Valid     bool           `json:"valid"`
		Issues    []markup.Issue `json:"issues"`
		Truncated bool           `json:"truncated,omitempty"`
	}{len(issues) == 0, issues, more}, err
}
