package adapters

// Annotate lists a tab's annotations, after any change. It changes only the extension's own overlay, never the page.
var Annotate = PageCall[AnnotateArgs, Annotations]{"annotate"}

// AnnotateArgs are the arguments of Annotate.
type AnnotateArgs struct {
	Target
	Action  AnnotateAction `json:"action"`
	Region  *Box           `json:"region,omitempty"`
	Comment string         `json:"comment,omitempty"`
}

// AnnotateAction is what is done before the list is made.
type AnnotateAction string

// Enum lists the actions.
func (AnnotateAction) Enum() []AnnotateAction {
	return []AnnotateAction{"list", "start", "stop", "clear", "add"}
}

// Annotations are those of a tab, oldest first.
type Annotations struct {
	// Active is whether the overlay is open.
	Active      bool         `json:"active"`
	Annotations []Annotation `json:"annotations"`
}

// Annotation is something that has been pointed at.
type Annotation struct {
	ID      int            `json:"id"`
	Kind    AnnotationKind `json:"kind"`
	Author  Author         `json:"author"`
	Comment string         `json:"comment"`
	// URL is the page that it was made on.
	URL string `json:"url"`
	// Rect is in CSS pixels of the document.
	Rect         Box               `json:"rect"`
	ViewportRect Box               `json:"viewportRect"`
	Selector     string            `json:"selector,omitempty"`
	Ref          string            `json:"ref,omitempty"`
	Element      *AnnotatedElement `json:"element,omitempty"`
	Text         string            `json:"text,omitempty"`
	TextAnchor   *TextAnchor       `json:"textAnchor,omitempty"`
	// Detached means that what it points at is not on the page now. The rest is as it was last seen.
	Detached bool `json:"detached,omitempty"`
}

// AnnotationKind is what an annotation points at: an element, a free region or text.
type AnnotationKind string

// Enum lists the kinds.
func (AnnotationKind) Enum() []AnnotationKind { return []AnnotationKind{"dom", "screenshot", "text"} }

// Author is who made an annotation. The extension decides that; no call can name it.
type Author string

// Enum lists the authors.
func (Author) Enum() []Author { return []Author{"user", "agent"} }

// AnnotatedElement describes the element of a "dom" annotation.
type AnnotatedElement struct {
	Selector string            `json:"selector"`
	Text     string            `json:"text"`
	Style    map[string]string `json:"style"`
}

// TextAnchor finds a passage again by its characters, and those on either side.
type TextAnchor struct {
	Exact  string `json:"exact"`
	Prefix string `json:"prefix"`
	Suffix string `json:"suffix"`
}
