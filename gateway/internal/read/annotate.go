package read

import (
	"context"
	"fmt"
	"strings"

	"abg/adapters"
	"abg/gateway/internal/call"
)

func annotate(ctx context.Context, in *call.Invocation) (any, error) {
	args, asText := annotateArgs(in), in.Params.String("format") == "text"
	if in.Policy.ReadOnly && args.Action != "list" {
		return nil, call.ReadOnlyCaller()
	}
	if in.Params.Has("out") {
		// Before the mark is there, so that the picture shows what is under it.
		in.Params["format"], in.Params["scale"] = "png", 1.0
		if _, err := screenshot(ctx, in); err != nil {
			return nil, err
		}
	}
	found, err := adapters.Annotate.On(ctx, in.Tab, args)
	if err != nil {
		return nil, err
	}
	list := found.Annotations
	in.Row.Note("count", len(list))
	result := map[string]any{"ok": true, "active": found.Active, "annotations": list}
	if args.Action == "add" && len(list) > 0 {
		result["annotation"] = list[len(list)-1]
	}
	if asText {
		delete(result, "annotations")
		result["text"] = annotationLines(list)
	}
	return result, nil
}

func annotateArgs(in *call.Invocation) adapters.AnnotateArgs {
	p := in.Params
	args := adapters.AnnotateArgs{Target: in.Target(), Action: "list", Comment: p.String("comment")}
	for _, action := range args.Action.Enum() {
		if p.Bool(string(action)) || action == "add" && p.Has("comment") {
			args.Action = action
		}
	}
	if p.Has("x") {
		args.Region = &adapters.Box{Point: in.Point(), Width: p.Number("width"), Height: p.Number("height")}
	}
	return args
}

// annotationLines quotes all that a page or an agent wrote, so that none of it can pass for a line by the user.
func annotationLines(list []adapters.Annotation) string {
	if len(list) == 0 {
		return "There are no annotations."
	}
	var text strings.Builder
	for _, a := range list {
		box := a.ViewportRect
		fmt.Fprintf(&text, "%d. %s by %s: %q\n   ", a.ID, a.Kind, a.Author, a.Comment)
		if a.Element != nil {
			fmt.Fprintf(&text, "selector %q, text %q, ", a.Selector, a.Element.Text)
		} else if a.TextAnchor != nil {
			fmt.Fprintf(&text, "text %q, ", a.Text)
		}
		if a.Detached {
			text.WriteString("not on the page now\n")
		} else {
			fmt.Fprintf(&text, "at x %.0f, y %.0f, %.0f × %.0f\n", box.X, box.Y, box.Width, box.Height)
		}
	}
	return text.String()
}
