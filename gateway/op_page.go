package gateway

import (
	"context"
	"encoding/json"

	"abg/adapters"
)

func travel(steps int) handler {
	return func(ctx context.Context, in *invocation) (any, error) {
		effects, err := in.tab.Navigate(ctx, in.ticket, adapters.Journey{URL: in.Params.String("url"), Steps: steps})
		return &actionResult{OK: true, SetOff: effects.SetOff}, err
	}
}

func dialog(ctx context.Context, in *invocation) (any, error) {
	if in.op.Writes(in.Params) {
		effects, err := in.tab.(adapters.Answerer).Answer(ctx, in.ticket, !in.Params.Bool("dismiss"), in.Params.String("promptValue"))
		return &actionResult{OK: true, SetOff: effects.SetOff}, err
	}
	open, err := in.tab.(adapters.Dialogs).Dialog(ctx)
	return struct {
		Pending bool `json:"pending"`
		*adapters.Dialog
	}{open != nil, open}, err
}

func frames(ctx context.Context, in *invocation) (any, error) {
	found, err := in.tab.Frames(ctx)
	return map[string]any{"frames": found}, err
}

func pdf(ctx context.Context, in *invocation) (_ any, err error) {
	if err := in.screenPicture(ctx); err != nil {
		return nil, err
	}
	in.file, err = in.tab.(adapters.Printer).Print(ctx)
	return struct{}{}, err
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
