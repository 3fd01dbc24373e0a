package gateway

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/captures"
)

// Captures keeps the results that were cut. Its zero value is ready.
type Captures = captures.Store[*capture]

// capture is a whole result, of which a call gets the page that --offset and --max-chars ask for.
type capture struct {
	// fields go with every page.
	fields map[string]any
	// cut adds a part to a page, and returns the offset of the rest or 0.
	cut   func(page map[string]any, offset, maxChars int) (next int)
	bytes int
	// ofDocument is false for a list that outlasts a navigation.
	ofDocument bool

	notes  adapters.Notes
	access adapters.Access
	// offsets are those that callers were given: true by this capture, and false by one that it has replaced.
	offsets sync.Map
}

// contentCapture has a page's content under key. The offset counts characters of a text and items of a list.
func contentCapture(content adapters.Content, key string, cut cutter) *capture {
	c := &capture{fields: map[string]any{"url": content.URL, "title": content.Title}, bytes: len(content.Text), ofDocument: true}
	for _, item := range content.Items {
		c.bytes += len(item) + sliceBytes
	}
	c.cut = func(page map[string]any, offset, maxChars int) (next int) {
		page[key], next = cut(content, offset, maxChars)
		return next
	}
	if content.HiddenOmitted > 0 {
		c.fields["hiddenOmitted"] = content.HiddenOmitted
	}
	if content.Loading {
		c.fields["loading"] = true
	}
	return c
}

// sliceBytes is what a slice or a string takes beside its content.
const sliceBytes = 24

func (c *capture) page(in *invocation) (page map[string]any, isCut bool) {
	page = maps.Clone(c.fields)
	next := c.cut(page, in.Params.Int("offset"), in.Params.Int("maxChars"))
	if next > 0 {
		page["truncated"], page["nextOffset"] = true, next
		c.offsets.Store(next, true)
	}
	return page, next > 0
}

// paged serves a handler's capture in pages. The later ones do not read the page again, or rows that came or went
// meanwhile would be repeated or skipped.
func (g *Gateway) paged(take handler) handler {
	return func(ctx context.Context, in *invocation) (any, error) {
		if in.tab == nil {
			return take(ctx, in)
		}
		key := in.captureKey()
		if in.Params.Int("offset") > 0 {
			if kept, found := g.config.Captures.Find(key); found {
				return kept.laterPage(ctx, in, take)
			}
			if !g.cuts.neverCut(key.Tab, key.View) {
				return nil, fault.New(fault.PageChanged, "The result that --offset goes on from is not kept any more, or was another caller's.")
			}
		}
		noting, taker := adapters.TakeNotes(ctx)
		value, err := take(noting, in)
		adapters.Note(ctx, taker.Notes())
		taken, isCapture := value.(*capture)
		if err != nil || !isCapture {
			return value, err
		}
		page, isCut := taken.page(in)
		if !isCut {
			return page, nil
		}
		if taken.notes = (adapters.Notes{Masked: taker.Notes().Masked}); !in.op.OfProfile {
			taken.access, err = in.tab.Access(ctx, adapters.AccessQuery{Keeping: true})
		}
		if err == nil {
			if replaced, found := g.config.Captures.Find(key); found {
				for offset := range replaced.offsets.Range {
					taken.offsets.LoadOrStore(offset, false)
				}
			}
			g.cuts.add(key.Tab, key.View)
			g.config.Captures.Keep(key, taken, taken.bytes)
		}
		return page, err
	}
}

// laterPage first has the browser say that the caller could read the same now.
func (c *capture) laterPage(ctx context.Context, in *invocation, take handler) (_ any, err error) {
	if own, given := c.offsets.Load(in.Params.Int("offset")); given && own == false {
		return nil, fault.New(fault.PageChanged, "The page has been read again since the result that gave this offset.")
	}
	var now adapters.Access
	if in.op.OfProfile {
		_, err = take(ctx, in) // Only asking for the list tells whether its switch is still on.
	} else {
		now, err = in.tab.Access(ctx, adapters.AccessQuery{})
	}
	switch {
	case err != nil:
		return nil, err
	case c.ofDocument && now.Document != c.access.Document:
		return nil, fault.New(fault.PageChanged, "The tab has loaded another page since the first part was read.")
	case now.Terms != c.access.Terms:
		return nil, fault.New(fault.PageChanged, "What may be read of the tab has changed since the first part was read.")
	}
	adapters.Note(ctx, c.notes)
	page, _ := c.page(in)
	return page, nil
}

func (in *invocation) captureKey() captures.Key {
	params := maps.Clone(in.Params)
	maps.DeleteFunc(params, func(name string, value any) bool {
		return value == false || slices.Contains([]string{"tab", "matchUrl", "matchTitle", "profile", "offset", "maxChars", "timeout"}, name)
	})
	// Both are plain data.
	view, _ := json.Marshal([]any{in.op.Name, params})
	reader, _ := json.Marshal([]any{in.scope(in.share), in.Caller.Plugin, in.Policy.Revision})
	return captures.Key{Browser: in.share.Adapter.Browser().ID, Tab: in.share.Ref, Reader: string(reader), View: string(view)}
}
