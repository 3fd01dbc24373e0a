package driver

import (
	"encoding/base64"
	"encoding/json"
	"image"
	"strings"
	"testing"

	"abg/adapters/firefox"
)

// FirefoxPage implements Page.
type FirefoxPage struct {
	t       testing.TB
	firefox *Firefox
	id      int
}

func (p *FirefoxPage) do(command string) JSON {
	p.t.Helper()
	return p.firefox.do(p.t, command, firefox.Params{"page": p.id})
}

func (p *FirefoxPage) inPage(name string, data firefox.Params) (JSON, error) {
	return p.firefox.try(p.t, "inPage", firefox.Params{"page": p.id, "name": name, "data": data})
}

// documentWent reports whether a call failed because the document was replaced or closed under it.
func documentWent(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "destroyed before query") || strings.Contains(err.Error(), "no document"))
}

// Eval implements Page.
func (p *FirefoxPage) Eval(expression string) (value JSON) {
	p.t.Helper()
	var answer JSON
	var err error
	Eventually(p.t, "the page has a document", func() bool {
		answer, err = p.inPage("evaluate", firefox.Params{"expression": expression})
		return !documentWent(err) || p.Closed()
	})
	Check(p.t, err)
	if thrown := answer.At("thrown"); thrown.Value != nil {
		p.t.Fatalf("%s threw %s", expression, thrown)
	}
	if encoded := answer.At("json").String(); encoded != "" {
		Check(p.t, json.Unmarshal([]byte(encoded), &value.Value))
	}
	return value
}

// input reports whether it was given. It may close the window or leave the page, which then never acknowledges it.
func (p *FirefoxPage) input(name string, data firefox.Params) bool {
	p.t.Helper()
	p.do("focus")
	given, err := p.inPage(name, data)
	if documentWent(err) {
		return true
	}
	Check(p.t, err)
	return given.Value != false
}

func (p *FirefoxPage) mouse(kind string, point image.Point, buttons int) {
	p.t.Helper()
	p.input("mouse", firefox.Params{"type": kind, "x": point.X, "y": point.Y, "buttons": buttons})
}

// Click implements Page.
func (p *FirefoxPage) Click(selector string) {
	p.t.Helper()
	Eventually(p.t, selector+" is clicked", func() bool {
		pointOn(p.t, p, selector)
		return p.input("click", firefox.Params{"selector": selector})
	})
}

// Drag implements Page.
func (p *FirefoxPage) Drag(from, to image.Point) {
	p.t.Helper()
	p.mouse("mousedown", from, 1)
	p.mouse("mousemove", from.Add(to).Div(2), 1)
	p.mouse("mousemove", to, 1)
	p.mouse("mouseup", to, 0)
}

// Type implements Page.
func (p *FirefoxPage) Type(text string) {
	p.t.Helper()
	for _, character := range text {
		p.input("key", firefox.Params{"key": string(character)})
	}
}

// Press implements Page.
func (p *FirefoxPage) Press(key string) {
	p.t.Helper()
	key, shifted := strings.CutPrefix(key, "shift+")
	p.input("key", firefox.Params{"key": key, "shift": shifted})
}

// Navigate implements Page.
func (p *FirefoxPage) Navigate(url string) {
	p.t.Helper()
	follow(p.t, p, url)
}

// Screenshot implements Page.
func (p *FirefoxPage) Screenshot() []byte {
	p.t.Helper()
	picture, err := base64.StdEncoding.DecodeString(p.do("screenshot").String())
	Check(p.t, err)
	return picture
}

// GoDark implements Page.
func (p *FirefoxPage) GoDark() {
	p.t.Helper()
	p.do("goDark")
	WaitUntil(p.t, p, `matchMedia("(prefers-color-scheme: dark)").matches`)
}

// During implements Page.
func (p FirefoxPage) During(t testing.TB) Page {
	p.t = t
	return &p
}

// ToFront implements Page.
func (p *FirefoxPage) ToFront() {
	p.t.Helper()
	p.do("toFront")
}

// Close implements Page.
func (p *FirefoxPage) Close() {
	p.t.Helper()
	_, _ = p.firefox.try(p.t, "close", firefox.Params{"page": p.id})
	Eventually(p.t, "the page has closed", p.Closed)
}

// Closed implements Page.
func (p *FirefoxPage) Closed() bool {
	closed, err := p.firefox.try(p.t, "closed", firefox.Params{"page": p.id})
	return err != nil || closed.Bool()
}
