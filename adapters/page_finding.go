package adapters

// FindArgs are the arguments of Find.
type FindArgs struct {
	Frame string `json:"frame,omitempty"`
	// By is "role", "text", "label", "placeholder" or "testid"; or "first", "last" or "nth", whose Query is a selector.
	By    string  `json:"by"`
	Query string  `json:"query"`
	Name  *string `json:"name,omitempty"`
	Index int     `json:"index"`
	Exact bool    `json:"exact"`
	// Within is a selector or a ref, and Row some text of the row to look in.
	Within string `json:"within,omitempty"`
	Row    string `json:"row,omitempty"`
	// One waits for a match, and refuses several.
	One bool `json:"one"`
}

// Matches are the first of the elements that were found, and how many there are.
type Matches struct {
	Matches []ElementRef `json:"matches"`
	Count   int          `json:"count"`
}

// Label is something that can be operated, and where it shows.
type Label struct {
	ElementRef
	Box Box `json:"box"`
}

// TableArgs are the arguments of ReadTable.
type TableArgs struct {
	Target
	Scrolling
}

// Table has a text for every row and column: a cell that spans several is in each.
type Table struct {
	Headers       []string   `json:"headers"`
	Rows          [][]string `json:"rows"`
	HiddenOmitted int        `json:"hiddenOmitted"`
	Unread        []Unread   `json:"unread,omitempty"`
}
