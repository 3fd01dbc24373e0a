package gateway

import (
	"context"

	"abg/adapters"
	"abg/adapters/fault"
)

func (g *Gateway) actingHandlers() map[string]handler {
	return map[string]handler{
		"click": clicking(1), "dblclick": clicking(2), "check": clicking(1), "uncheck": clicking(1), "hover": hover,
		"focus": editing(adapters.Focus), "scroll-into-view": editing(adapters.Reveal), "scroll": scroll, "drag": drag,
		"fill": fill, "replace-editable": fill, "clear": fill, "select": choose, "paste": paste, "paste-rich": paste,
		"clipboard-write": copyClip, "replace": editing(adapters.ReplaceHTML), "exec-command": editing(adapters.ExecCommand),
		"upload": upload, "type": typeText, "keyboard inserttext": insertText,
		"key": pressing(adapters.KeyDown, adapters.KeyUp), "keydown": pressing(adapters.KeyDown), "keyup": pressing(adapters.KeyUp),
		"navigate": travel(0), "reload": travel(0), "back": travel(-1), "forward": travel(1),
		"dialog": dialog, "eval": evaluate, "batch": g.batch,
	}
}

type actionResult struct {
	OK      bool                 `json:"ok"`
	Element *adapters.ElementRef `json:"element,omitempty"`
	Trusted *bool                `json:"trusted,omitempty"`
	// Unchanged means that the element was already as asked, so no input was sent.
	Unchanged bool `json:"unchanged,omitempty"`
	DryRun    bool `json:"dryRun,omitempty"`
	adapters.SetOff
	*adapters.Field
	Diff    *textDiff `json:"diff,omitempty"`
	Changes any       `json:"changes,omitempty"`
}

// land sends input until it lands. Input that missed was stopped in the page, so aiming again repeats nothing.
func (in *invocation) land(ctx context.Context, send func(adapters.Aim) (adapters.Effects, error)) (*actionResult, error) {
	for {
		aim := in.ticket.Aim
		if aim == nil {
			return nil, fault.New(fault.Internal, "The extension gave no aim for `%s`.", in.op.Name)
		}
		if aim.Done {
			in.tab.Release(in.ticket)
			result := &actionResult{OK: true, Element: &aim.Element, Unchanged: true}
			if aim.Field == "" {
				result.Field = &adapters.Field{Checked: new(in.op.Name == "check")}
			}
			return result, nil
		}
		effects, err := send(*aim)
		if err != nil || !effects.Missed {
			return &actionResult{OK: true, Element: &aim.Element, Trusted: &effects.Trusted, SetOff: effects.SetOff, Field: effects.Field}, err
		}
		if err := in.hold(in.tab.Aim(ctx, in.ticket)); err != nil {
			return nil, err
		}
	}
}

func (in *invocation) pointer(ctx context.Context, events func(adapters.Aim) []adapters.PointerEvent) (any, error) {
	return in.land(ctx, func(aim adapters.Aim) (adapters.Effects, error) { return in.tab.Pointer(ctx, in.ticket, events(aim)) })
}

func (in *invocation) keyboard(ctx context.Context, events func(adapters.Aim) []adapters.KeyEvent) (any, error) {
	return in.land(ctx, func(aim adapters.Aim) (adapters.Effects, error) { return in.tab.Keyboard(ctx, in.ticket, events(aim)) })
}

func (in *invocation) edit(ctx context.Context, edit adapters.Edit) (any, error) {
	return in.land(ctx, func(adapters.Aim) (adapters.Effects, error) { return in.tab.Edit(ctx, in.ticket, edit) })
}

// modifiers is those that the command names, and those that are still down.
func (in *invocation) modifiers(aim adapters.Aim) adapters.Modifiers {
	held := aim.Held
	for _, name := range in.Params.List("modifiers") {
		held |= adapters.ModifierBits()[name]
	}
	return held
}
