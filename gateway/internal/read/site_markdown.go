package read

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/call"
	"abg/gateway/plugins"
)

// siteMarkdown is the page as a plugin for its site reads it. by is empty if none does, and then the generic conversion
// is due. A plugin that fails costs only a warning.
func (r *Reader) siteMarkdown(ctx context.Context, in *call.Invocation, args adapters.ReadArgs) (content adapters.Content, by, warning string) {
	if args.Format != "markdown" || args.Frame != "" || args.Scroll || in.Params.Bool("generic") || r.Plugins == nil {
		return content, "", ""
	}
	for _, plugin := range r.Plugins.Covering(in.Share.URL) {
		// Half of the time is kept for the generic conversion.
		ctx, cancel := context.WithTimeout(ctx, time.Until(in.Deadline)/2)
		content, err := readBy(ctx, plugin, in.Tab, args)
		cancel()
		if err != nil {
			warning = fault.From(err).Message
		} else if strings.TrimSpace(content.Text) != "" && plugin.Covers(content.URL) {
			return content, plugin.Name, warning
		}
	}
	return content, "", warning
}

func readBy(ctx context.Context, plugin *plugins.Plugin, tab adapters.Tab, args adapters.ReadArgs) (adapters.Content, error) {
	var none adapters.Content
	registered, err := plugin.Peek(ctx)
	if err != nil {
		return none, err
	}
	if i := slices.IndexFunc(registered.Transforms, func(name string) bool { return strings.Contains(strings.ToLower(name), "markdown") }); i >= 0 {
		// A transform cannot tell what is hidden, so it is not given that.
		html := args
		if html.Format = "seen-html"; args.IncludeHidden {
			html.Format = "html"
		}
		content, err := adapters.ReadPage.On(ctx, tab, html)
		if err != nil {
			return none, err
		}
		markdown, err := plugin.Transform(ctx, registered.Transforms[i], content.Text)
		if err != nil {
			return none, err
		}
		if markdown[0] != content.Text && strings.TrimSpace(markdown[0]) != "" {
			content.Text = markdown[0]
			return content, nil
		}
	}
	if args.Target != (adapters.Target{}) {
		return none, nil
	}
	for _, args.Selector = range registered.Content {
		content, err := adapters.ReadPage.On(ctx, tab, args)
		absent := errors.Is(err, fault.ElementNotFound) || errors.Is(err, fault.AmbiguousSelector)
		if !absent && (err != nil || strings.TrimSpace(content.Text) != "") {
			return content, err
		}
	}
	return none, nil
}
