package adapters

// Target names an element. With neither a selector nor a ref, it is the whole document.
type Target struct {
	Selector string `json:"selector,omitempty"`
	Ref      string `json:"ref,omitempty"`
	// Frame is where to look, by default the top document.
	Frame string `json:"frame,omitempty"`
}

// ElementRef identifies an element to an agent.
type ElementRef struct {
	Ref  string `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Row is the rest of its row, where it is one of several to choose from.
	Row string `json:"row,omitempty"`
}

// Location is what outlives a reload of an element.
type Location struct {
	// Selector is given for a ref, if one singles the element out.
	Selector string `json:"selector,omitempty"`
	// Shows is its role, its name and the text of its list row, which tell it from what may take its place.
	Shows []string `json:"shows,omitempty"`
	// Secret is whether it is a secret field, or may be, and Field is then its name.
	Secret bool   `json:"secret"`
	Field  string `json:"field,omitempty"`
}

// Point is in CSS pixels of the viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is in CSS pixels of the viewport.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Frame is a frame of a page.
type Frame struct {
	Ref  string `json:"ref"`
	URL  string `json:"url"`
	Name string `json:"name,omitempty"`
	// Parent is the frame that it is in, if any.
	Parent     string `json:"parent,omitempty"`
	Accessible bool   `json:"accessible"`
}
