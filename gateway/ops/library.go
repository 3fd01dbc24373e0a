package ops

import "abg/adapters"

func libraryOps() []Op {
	of := func(needs adapters.Capability, main, name, summary, notes, example string, params ...Param) Op {
		return Op{
			Name: name, Summary: summary, Notes: notes, Example: example, Params: params,
			Class: PersonalData, OfProfile: true, Needs: needs, Main: []string{main},
			OnlyReads: true,
			Check: func(p Params) error {
				if p.isBlank("query") || p.isBlank("id") {
					return invalid("The argument is empty.")
				}
				if p.Has("url") {
					return checkAddress(p.String("url"))
				}
				return nil
			},
		}
	}
	writing := func(op Op) Op {
		op.OnlyReads = false
		return op
	}
	searching := append([]Param{{Name: "query", Place: AfterTab, Required: true, MaxBytes: maxQueryBytes, Keep: KeepSize, Help: "words of the title or the address"}}, paging()...)
	id := Param{Name: "id", Place: AfterTab, Required: true, MaxBytes: 1 << 10, Keep: KeepValue, Help: "the bookmark's id"}
	const bookmarks, entries = "Gives `bookmarks`: `id`, `title`, `url`, `folder`, `addedAt`.", "Gives `entries`: `title`, `url`, `read`, `addedAt`."
	return []Op{
		of(adapters.CanReadBookmarks, "bookmarks", "bookmarks list", "List the user's bookmarks",
			bookmarks+" It needs the popup's **Bookmarks** switch, and no shared tab.", "abg bookmarks list", paging()...),
		of(adapters.CanReadBookmarks, "bookmarks", "bookmarks search", "Search the bookmarks", bookmarks, "abg bookmarks search invoices", searching...),
		of(adapters.CanReadBookmarks, "url", "bookmarks get", "Show one bookmark", "Gives its fields.", "abg bookmarks get 12", id),
		writing(of(adapters.CanReadBookmarks, "ok", "bookmarks open", "Open a bookmark in a new tab",
			"It asks as a write does. The new tab is not shared. Only `http` and `https`.", "abg bookmarks open 12", id)),
		of(adapters.CanReadReadingList, "entries", "reading-list list", "List the user's Reading List",
			entries+" It needs the popup's **Reading List** switch, and no shared tab.", "abg reading-list list", paging()...),
		of(adapters.CanReadReadingList, "entries", "reading-list search", "Search the Reading List", entries, "abg reading-list search recipes", searching...),
		writing(of(adapters.CanAddToReadingList, "ok", "reading-list add", "Add an address to the Reading List", "It asks as a write does.",
			"abg reading-list add https://example.com/essay",
			Param{Name: "url", Place: AfterTab, Required: true, Keep: KeepSize, Help: "the address"},
			Param{Name: "title", Placeholder: "TEXT", MaxBytes: maxQueryBytes, Help: "by default the address"})),
	}
}
