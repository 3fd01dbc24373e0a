package gateway

import (
	"cmp"
	"context"
	"encoding/json"

	"abg/adapters"
	"abg/adapters/fault"
)

func (g *Gateway) inspectingHandlers() map[string]handler {
	return map[string]handler{
		"console": console, "network": network, "har": saveHAR, "wait-response": waitResponse, "download": downloads,
		"stream enable": g.enableStream, "stream status": g.streamStatus, "stream disable": g.disableStream,
		"state": state, "framework": framework, "sandbox": g.sandbox,
		"bookmarks list": bookmarks, "bookmarks search": bookmarks, "bookmarks get": bookmarks, "bookmarks open": openBookmark,
		"reading-list list": readingList, "reading-list search": readingList, "reading-list add": addToReadingList,
	}
}

// pagedList is a list under key.
func pagedList[Item any](in *invocation, key string, items []Item) *capture {
	encoded := make([]json.RawMessage, len(items))
	for i, item := range items {
		result, _ := encode(item, nil) // Each came over the link as JSON.
		encoded[i] = result.JSON
	}
	in.row.Note("count", len(items))
	result := contentCapture(adapters.Content{Items: encoded}, key, cutItems)
	result.fields, result.ofDocument = map[string]any{}, false
	return result
}

func state(ctx context.Context, in *invocation) (any, error) {
	query := adapters.StoreQuery{
		Kind: in.Params.String("kind"), Glob: cmp.Or(in.Params.String("name"), in.Params.String("key"), "*"), Values: in.Params.Bool("values"),
	}
	items, err := in.tab.(adapters.Stores).Stored(ctx, in.ticket, query)
	in.row.Note("count", len(items))
	return map[string]any{"origin": in.share.Origin, "items": items}, err
}

func framework(ctx context.Context, in *invocation) (any, error) {
	return adapters.InspectFramework.On(ctx, in.tab, adapters.FrameworkArgs{Kind: in.Params.String("kind"), MaxNodes: in.Params.Int("maxNodes")})
}

func (g *Gateway) sandbox(ctx context.Context, in *invocation) (any, error) {
	p := in.Params
	change := adapters.SandboxChange{
		Action: p.String("action"), Width: p.Int("width"), Height: p.Int("height"), Mobile: p.Bool("mobile"),
		Storage: p.String("storage"), Key: p.String("key"), Value: p.String("value"), URL: p.String("url"),
	}
	tabID, err := in.tab.(adapters.Sandbox).Change(ctx, in.ticket, change)
	if err != nil || change.Action != "tab-create" {
		return actionResult{OK: true, SetOff: adapters.SetOff{ShareEnded: change.Action == "tab-close"}}, err
	}
	opened, found := g.shares.Opened(ctx, in.share.Adapter, tabID)
	if !found {
		return nil, fault.New(fault.NavigationFailed, "The tab was opened, but no web page came to it in time.")
	}
	_, err = adapters.WaitFor.On(ctx, opened.Adapter.Tab(in.scope(opened)), adapters.WaitArgs{Load: "domcontentloaded"})
	return map[string]any{"ok": true, "ref": opened.Ref, "tabId": tabID}, err
}

func (in *invocation) libraryQuery() adapters.LibraryQuery {
	return adapters.LibraryQuery{ID: in.Params.String("id"), Words: in.Params.String("query")}
}

func bookmarks(ctx context.Context, in *invocation) (any, error) {
	found, err := in.tab.(adapters.Bookmarks).Bookmarks(ctx, in.libraryQuery())
	if in.Params.Has("id") && len(found) == 1 {
		return found[0], err
	}
	return pagedList(in, "bookmarks", found), err
}

func openBookmark(ctx context.Context, in *invocation) (any, error) {
	err := in.tab.(adapters.Bookmarks).OpenBookmark(ctx, in.ticket, in.Params.String("id"))
	return actionResult{OK: true, SetOff: adapters.SetOff{OpenedTab: true}}, err
}

func readingList(ctx context.Context, in *invocation) (any, error) {
	found, err := in.tab.(adapters.ReadingList).ReadingList(ctx, in.libraryQuery())
	return pagedList(in, "entries", found), err
}

func addToReadingList(ctx context.Context, in *invocation) (any, error) {
	entry := adapters.Bookmark{URL: in.Params.String("url"), Title: in.Params.String("title")}
	return actionResult{OK: true}, in.tab.(adapters.ReadingListAdder).AddToReadingList(ctx, in.ticket, entry)
}
