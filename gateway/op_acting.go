package gateway

import (
	"context"
	"encoding/json"
	"strings"

	"abg/adapters"
)

func actingHandlers() map[string]handler {
	return map[string]handler{"click": click, "fill": fill, "navigate": navigate, "eval": evaluate}
}

type actionResult struct {
	OK      bool                 `json:"ok"`
	Element *adapters.ElementRef `json:"element,omitempty"`
	Trusted *bool                `json:"trusted,omitempty"`
	adapters.SetOff
	*adapters.Field
}

func click(ctx context.Context, in *invocation) (any, error) {
	button, modifiers := in.Params.String("button"), in.modifiers()
	return in.land(ctx, func(aim adapters.Aim) (adapters.Effects, error) {
		return in.tab.Pointer(ctx, in.ticket, []adapters.PointerEvent{
			{Action: adapters.Move, Point: aim.Point, Modifiers: modifiers},
			{Action: adapters.Press, Point: aim.Point, Modifiers: modifiers, Button: button, Clicks: 1},
			{Action: adapters.Release, Point: aim.Point, Modifiers: modifiers, Button: button, Clicks: 1},
		})
	})
}

func (in *invocation) modifiers() (held adapters.Modifiers) {
	for _, name := range in.Params.List("modifiers") {
		held |= adapters.ModifierBits()[name]
	}
	return held
}

// fill types over the field's content, which aiming has selected.
func fill(ctx context.Context, in *invocation) (any, error) {
	return in.land(ctx, func(aim adapters.Aim) (adapters.Effects, error) {
		text := in.Params.String("value")
		if aim.Field != adapters.ManyLines {
			text = strings.TrimRight(text, "\r\n") // The line break that ends a file or an echo is not part of the value.
		}
		switch {
		case aim.Field == adapters.Picker:
			return in.tab.Edit(ctx, in.ticket, adapters.Edit{Action: adapters.SetValue, Value: text})
		case text == "":
			return in.tab.Keyboard(ctx, in.ticket, []adapters.KeyEvent{
				{Action: adapters.KeyDown, Key: adapters.DeleteKey()}, {Action: adapters.KeyUp, Key: adapters.DeleteKey()},
			})
		}
		return in.tab.Keyboard(ctx, in.ticket, []adapters.KeyEvent{{Action: adapters.Insert, Key: adapters.Key{Text: text}}})
	})
}

func navigate(ctx context.Context, in *invocation) (any, error) {
	effects, err := in.tab.Navigate(ctx, in.ticket, in.Params.String("url"))
	return actionResult{OK: true, SetOff: effects.SetOff}, err
}

func evaluate(ctx context.Context, in *invocation) (any, error) {
	value, err := in.tab.(adapters.Evaluator).Evaluate(ctx, in.ticket, in.Params.String("script"))
	if err != nil {
		return nil, err
	}
	in.row.Note("resultType", jsonType(value))
	return map[string]any{"ok": true, "value": json.RawMessage(value)}, nil
}

func jsonType(value []byte) string {
	types := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}
	if name := types[value[0]]; name != "" {
		return name
	}
	return "number"
}
