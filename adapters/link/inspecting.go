package link

import (
	"context"

	"abg/adapters"
)

// Inspecting is the optional interfaces that desktop browsers have in common. A browser's package embeds it if its
// extension answers InspectingMethods.
type Inspecting struct{ On Tab }

// InspectingMethods lists the requests behind Inspecting.
func InspectingMethods() []adapters.Signature {
	none, bookmarks := new(struct{}), new([]adapters.Bookmark)
	return []adapters.Signature{
		{Name: "events", Args: new(adapters.EventQuery), Result: new(adapters.Events)},
		{Name: "body", Args: new(adapters.BodyQuery), Result: new(adapters.Body)},
		{Name: "downloads", Args: new(bool), Result: new([]adapters.Download)},
		{Name: "idle", Args: new(adapters.IdleArgs), Result: new(bool)},
		{Name: "dialog", Args: new(struct{}), Result: new(any)},
		{Name: "copy", Args: new(adapters.Clip), Result: new(struct{})},
		{Name: "stored", Args: new(adapters.StoreQuery), Result: new([]adapters.StoredItem)},
		{Name: "sandbox", Args: new(adapters.SandboxChange), Result: new(int)},
		{Name: "bookmarks", Args: new(adapters.LibraryQuery), Result: bookmarks},
		{Name: "openBookmark", Args: new(string), Result: none},
	}
}

// Events implements adapters.Journal.
func (i Inspecting) Events(ctx context.Context, query adapters.EventQuery) (events adapters.Events, err error) {
	err = i.On.Ask(ctx, "events", query, &events)
	return events, err
}

// Body implements adapters.Journal.
func (i Inspecting) Body(ctx context.Context, query adapters.BodyQuery) (body adapters.Body, err error) {
	err = i.On.Ask(ctx, "body", query, &body)
	return body, err
}

// Downloads implements adapters.Journal.
func (i Inspecting) Downloads(ctx context.Context, wait bool) (downloads []adapters.Download, err error) {
	err = i.On.Ask(ctx, "downloads", wait, &downloads)
	return downloads, err
}

// Stored implements adapters.Stores.
func (i Inspecting) Stored(ctx context.Context, ticket adapters.Ticket, query adapters.StoreQuery) (items []adapters.StoredItem, err error) {
	if query.Values {
		err = i.On.Spend(ctx, ticket, "stored", query, &items)
	} else {
		err = i.On.Ask(ctx, "stored", query, &items)
	}
	return items, err
}

// Change implements adapters.Sandbox.
func (i Inspecting) Change(ctx context.Context, ticket adapters.Ticket, change adapters.SandboxChange) (tabID int, err error) {
	err = i.On.Spend(ctx, ticket, "sandbox", change, &tabID)
	return tabID, err
}

// Bookmarks implements adapters.Bookmarks.
func (i Inspecting) Bookmarks(ctx context.Context, query adapters.LibraryQuery) (found []adapters.Bookmark, err error) {
	err = i.On.Ask(ctx, "bookmarks", query, &found)
	return found, err
}

// OpenBookmark implements adapters.Bookmarks.
func (i Inspecting) OpenBookmark(ctx context.Context, ticket adapters.Ticket, id string) error {
	return i.On.Spend(ctx, ticket, "openBookmark", id, new(struct{}))
}

// Idle implements adapters.Traffic.
func (i Inspecting) Idle(ctx context.Context, args adapters.IdleArgs) (waited bool, err error) {
	err = i.On.Ask(ctx, "idle", args, &waited)
	return waited, err
}

// Dialog implements adapters.Dialogs.
func (i Inspecting) Dialog(ctx context.Context) (dialog *adapters.Dialog, err error) {
	err = i.On.Ask(ctx, "dialog", nil, &dialog)
	return dialog, err
}

// Copy implements adapters.Clipboard.
func (i Inspecting) Copy(ctx context.Context, ticket adapters.Ticket, clip adapters.Clip) error {
	return i.On.Spend(ctx, ticket, "copy", clip, new(struct{}))
}
