package gateway

import (
	"cmp"
	"context"
	"math"

	"abg/adapters"
)

// dragMoves is how many moves a drag makes on its way. Libraries need several to notice that one has begun.
const dragMoves = 8

func clicking(times int) handler {
	return func(ctx context.Context, in *invocation) (any, error) {
		button := cmp.Or(in.Params.String("button"), "left")
		return in.pointer(ctx, func(aim adapters.Aim) []adapters.PointerEvent {
			held := in.modifiers(aim)
			events := []adapters.PointerEvent{{Action: adapters.Move, Point: aim.Point, Modifiers: held}}
			for clicks := 1; clicks <= times; clicks++ {
				for _, action := range []adapters.PointerAction{adapters.Press, adapters.Release} {
					events = append(events, adapters.PointerEvent{Action: action, Point: aim.Point, Modifiers: held, Button: button, Clicks: clicks})
				}
			}
			return events
		})
	}
}

func hover(ctx context.Context, in *invocation) (any, error) {
	return in.pointer(ctx, func(aim adapters.Aim) []adapters.PointerEvent {
		return []adapters.PointerEvent{{Action: adapters.Move, Point: aim.Point, Modifiers: aim.Held}}
	})
}

func scroll(ctx context.Context, in *invocation) (any, error) {
	by := &adapters.Point{X: in.Params.Number("dx"), Y: in.Params.Number("dy")}
	if in.target() != (adapters.Target{}) {
		return in.edit(ctx, adapters.Edit{Action: adapters.ScrollBy, By: by})
	}
	return in.pointer(ctx, func(aim adapters.Aim) []adapters.PointerEvent {
		return []adapters.PointerEvent{{Action: adapters.Wheel, Point: aim.Point, By: by, Modifiers: aim.Held}}
	})
}

func drag(ctx context.Context, in *invocation) (any, error) {
	return in.pointer(ctx, func(aim adapters.Aim) []adapters.PointerEvent {
		from, to := aim.Point, *cmp.Or(aim.To, &aim.Point)
		held := func(action adapters.PointerAction, point adapters.Point, clicks int) adapters.PointerEvent {
			return adapters.PointerEvent{Action: action, Point: point, Button: "left", Clicks: clicks, Modifiers: aim.Held}
		}
		events := []adapters.PointerEvent{{Action: adapters.Move, Point: from, Modifiers: aim.Held}, held(adapters.Press, from, 1)}
		for move := 1.0; move <= dragMoves; move++ {
			along := func(start, end float64) float64 { return start + math.Floor((end-start)*move/dragMoves) }
			events = append(events, held(adapters.Move, adapters.Point{X: along(from.X, to.X), Y: along(from.Y, to.Y)}, 0))
		}
		return append(events, held(adapters.Move, to, 0), held(adapters.Release, to, 1))
	})
}
