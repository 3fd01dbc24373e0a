package read

import (
	"context"
	"encoding/json"
	"regexp"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/call"
)

func redacts(in *call.Invocation) bool {
	return in.Params.Bool("redact") || in.Params.Has("redactRegex")
}

// redact masks the texts in place. If it cannot, nothing may be returned.
func (r *Reader) redact(ctx context.Context, in *call.Invocation, texts []*string) error {
	patterns := in.Params.List("redactRegex")
	in.Row.Note("redactPatterns", len(patterns))
	masked := make([]string, len(texts))
	for i, text := range texts {
		masked[i] = *text
	}
	if in.Params.Bool("redact") {
		if r.Plugins == nil {
			return fault.New(fault.PluginNotFound, "--redact is a plugin, and no plugins run here.").WithHint("Use --redact-regex.")
		}
		plugin, err := r.Plugins.Enabled("redaction")
		if err != nil {
			return err
		}
		registered, err := plugin.Registered(ctx)
		if err != nil {
			return err
		}
		in.Row.Note("redactTransforms", registered.Transforms)
		for _, name := range registered.Transforms {
			if masked, err = plugin.Transform(ctx, name, masked...); err != nil {
				return err
			}
		}
	}
	// The caller's patterns come last, or one that takes a part of an address would leave the rest unrecognised.
	for _, pattern := range patterns {
		compiled := regexp.MustCompile(pattern) // The declaration has checked it.
		for i, text := range masked {
			masked[i] = compiled.ReplaceAllLiteralString(text, "[redacted]")
		}
	}
	for i, text := range texts {
		*text = masked[i]
	}
	return nil
}

// redactFailure masks the names of elements, which a failure may give.
func (r *Reader) redactFailure(ctx context.Context, in *call.Invocation, err error) error {
	if err == nil || !redacts(in) || fault.From(err).Candidates == nil {
		return err
	}
	failure := *fault.From(err)
	candidates, _ := json.Marshal(failure.Candidates)
	content := adapters.Content{Items: []json.RawMessage{candidates}}
	failure.Candidates = nil
	if r.redactContent(ctx, in, &content) == nil {
		_ = json.Unmarshal(content.Items[0], &failure.Candidates)
	}
	return &failure
}

// redactContent comes before the content is cut, so that no cut can split what should match.
func (r *Reader) redactContent(ctx context.Context, in *call.Invocation, content *adapters.Content, texts ...*string) error {
	texts = append(texts, &content.URL, &content.Title, &content.Text)
	items := make([]any, len(content.Items))
	for i, item := range content.Items {
		if err := json.Unmarshal(item, &items[i]); err != nil {
			return err
		}
		items[i] = exposeTexts(items[i], &texts)
	}
	if err := r.redact(ctx, in, texts); err != nil {
		return err
	}
	for i, item := range items {
		encoded, err := call.Encode(item, nil)
		if err != nil {
			return err
		}
		content.Items[i] = encoded.JSON
	}
	return nil
}

// exposeTexts puts a pointer in the place of each string in a block, and collects the pointers.
func exposeTexts(value any, texts *[]*string) any {
	switch value := value.(type) {
	case string:
		*texts = append(*texts, &value)
		return &value
	case []any:
		for i, item := range value {
			value[i] = exposeTexts(item, texts)
		}
	case map[string]any:
		for key, item := range value {
			if key != "type" {
				value[key] = exposeTexts(item, texts)
			}
		}
	}
	return value
}
