package gateway

import (
	"cmp"
	"context"

	"abg/adapters"
)

func press(name string, held adapters.Modifiers) []adapters.KeyEvent {
	return []adapters.KeyEvent{adapters.Stroke(adapters.KeyDown, name, held), adapters.Stroke(adapters.KeyUp, name, held)}
}

func insertion(text string) []adapters.KeyEvent {
	return []adapters.KeyEvent{{Action: adapters.Insert, Key: adapters.Key{Text: text}}}
}

func pressing(actions ...adapters.KeyAction) handler {
	return func(ctx context.Context, in *invocation) (any, error) {
		return in.keyboard(ctx, func(aim adapters.Aim) (events []adapters.KeyEvent) {
			for _, action := range actions {
				events = append(events, adapters.Stroke(action, in.Params.String("key"), in.modifiers(aim)))
			}
			return events
		})
	}
}

// typeText types the text as it is written: a modifier that is down would turn it into shortcuts.
func typeText(ctx context.Context, in *invocation) (any, error) {
	return in.keyboard(ctx, func(adapters.Aim) (events []adapters.KeyEvent) {
		for _, character := range in.Params.String("text") {
			events = append(events, press(cmp.Or(map[rune]string{'\n': "Enter", '\t': "Tab"}[character], string(character)), 0)...)
		}
		return events
	})
}

func insertText(ctx context.Context, in *invocation) (any, error) {
	return in.keyboard(ctx, func(adapters.Aim) []adapters.KeyEvent { return insertion(in.Params.String("text")) })
}

// paste presses the shortcut. The extension puts the approved content on the clipboard just before.
func paste(ctx context.Context, in *invocation) (any, error) {
	return in.keyboard(ctx, func(aim adapters.Aim) []adapters.KeyEvent { return press("v", aim.Shortcut) })
}

func copyClip(ctx context.Context, in *invocation) (any, error) {
	clip := adapters.Clip{MIME: in.Params.String("mime"), Text: in.Params.String("value")}
	return &actionResult{OK: true}, in.tab.(adapters.Clipboard).Copy(ctx, in.ticket, clip)
}
