package chrome

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/input"

	"abg/adapters"
)

// Pointer sends all the events in one request, which the extension pipelines.
func (t tab) Pointer(ctx context.Context, ticket adapters.Ticket, events []adapters.PointerEvent) (adapters.Effects, error) {
	if !ticket.Aim.Trusted {
		return t.Tab.Pointer(ctx, ticket, events)
	}
	types := map[adapters.PointerAction]input.DispatchMouseEventType{
		adapters.Move: "mouseMoved", adapters.Press: "mousePressed", adapters.Release: "mouseReleased", adapters.Wheel: "mouseWheel",
	}
	commands := make([]Command, len(events))
	for i, event := range events {
		by := cmp.Or(event.By, &adapters.Point{})
		commands[i] = command(input.DispatchMouseEvent, input.DispatchMouseEventParams{
			DeltaX: by.X, DeltaY: by.Y,
			Type: types[event.Action], X: event.X, Y: event.Y, Button: input.MouseButton(event.Button),
			ClickCount: int64(event.Clicks), Modifiers: int64(event.Modifiers),
		})
	}
	return t.Act(ctx, ticket, "cdp.input", commands)
}

func (t tab) Keyboard(ctx context.Context, ticket adapters.Ticket, events []adapters.KeyEvent) (adapters.Effects, error) {
	if !ticket.Aim.Trusted {
		return t.Tab.Keyboard(ctx, ticket, events)
	}
	commands := make([]Command, len(events))
	for i, event := range events {
		commands[i] = keyCommand(event)
	}
	return t.Act(ctx, ticket, "cdp.input", commands)
}

func keyCommand(event adapters.KeyEvent) Command {
	if event.Action == adapters.Insert {
		return command(input.InsertText, input.InsertTextParams{Text: event.Text})
	}
	params := input.DispatchKeyEventParams{
		Type: "keyDown", Key: event.Key.Key, Code: event.Code, WindowsVirtualKeyCode: int64(event.KeyCode),
		Text: event.Text, Modifiers: int64(event.Modifiers),
	}
	if event.Command != "" {
		params.Commands = []string{event.Command}
	}
	if event.Action == adapters.KeyUp {
		params.Type = "keyUp"
	}
	return command(input.DispatchKeyEvent, params)
}
