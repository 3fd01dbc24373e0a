package link

import (
	"context"

	"abg/adapters"
)

// InspectingMethods lists the requests that the desktop extensions answer, and Safari does not.
func InspectingMethods() []adapters.Signature {
	return []adapters.Signature{
		{Name: "events", Args: new(adapters.EventQuery), Result: new(adapters.Events)},
		{Name: "body", Args: new(adapters.BodyQuery), Result: new(adapters.Body)},
		{Name: "downloads", Args: new(bool), Result: new([]adapters.Download)},
		{Name: "idle", Args: new(adapters.IdleArgs), Result: new(bool)},
		{Name: "dialog", Args: new(struct{}), Result: new(any)},
		{Name: "bookmarks", Args: new(adapters.LibraryQuery), Result: new([]adapters.Bookmark)},
	}
}

// Events implements adapters.Journal.
func (t Tab) Events(ctx context.Context, query adapters.EventQuery) (events adapters.Events, err error) {
	err = t.Ask(ctx, "events", query, &events)
	return events, err
}

// Body implements adapters.Journal.
func (t Tab) Body(ctx context.Context, query adapters.BodyQuery) (body adapters.Body, err error) {
	err = t.Ask(ctx, "body", query, &body)
	return body, err
}

// Downloads implements adapters.Journal.
func (t Tab) Downloads(ctx context.Context, wait bool) (downloads []adapters.Download, err error) {
	err = t.Ask(ctx, "downloads", wait, &downloads)
	return downloads, err
}

// Bookmarks implements adapters.Library.
func (t Tab) Bookmarks(ctx context.Context, query adapters.LibraryQuery) (found []adapters.Bookmark, err error) {
	err = t.Ask(ctx, "bookmarks", query, &found)
	return found, err
}

// Idle implements adapters.Tab.
func (t Tab) Idle(ctx context.Context, args adapters.IdleArgs) (waited bool, err error) {
	err = t.Ask(ctx, "idle", args, &waited)
	return waited, err
}

// Dialog implements adapters.Tab.
func (t Tab) Dialog(ctx context.Context) (dialog *adapters.Dialog, err error) {
	err = t.Ask(ctx, "dialog", nil, &dialog)
	return dialog, err
}

// ReadingList implements adapters.Library.
func (t Tab) ReadingList(ctx context.Context, query adapters.LibraryQuery) (found []adapters.Bookmark, err error) {
	err = t.Ask(ctx, "readingList", query, &found)
	return found, err
}
