package adapters

// Target names an element. With neither field set, it is the whole page.
type Target struct {
	Selector string `json:"selector,omitempty"`
	Ref      string `json:"ref,omitempty"`
}

// ElementRef identifies an element to an agent.
type ElementRef struct {
	Ref  string `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
}

// Box is in CSS pixels of the viewport.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}
