package adapters

import "context"

// Library is the profile's saved addresses. Its Scope names no share.
type Library interface {
	Bookmarks(ctx context.Context, query LibraryQuery) ([]Bookmark, error)
	ReadingList(ctx context.Context, query LibraryQuery) ([]Bookmark, error)
}

// LibraryQuery chooses by an id, by words of the title or the address, or, when empty, everything.
type LibraryQuery struct {
	ID    string `json:"id,omitempty"`
	Words string `json:"words,omitempty"`
}

// Bookmark is a saved address. One of the Reading List has Read, and neither an ID nor a Folder.
type Bookmark struct {
	ID      string `json:"id,omitempty"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Folder  string `json:"folder,omitempty"`
	AddedAt string `json:"addedAt,omitempty"`
	Read    *bool  `json:"read,omitempty"`
}
