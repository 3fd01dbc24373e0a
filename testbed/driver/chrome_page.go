package driver

import (
	"encoding/json"
	"image"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// ChromePage implements Page.
type ChromePage struct {
	t       testing.TB
	chrome  *Chrome
	Session cdp.Session
	id, tab target.ID
}

// Eval implements Page.
func (p *ChromePage) Eval(expression string) (value JSON) {
	p.t.Helper()
	params := runtime.EvaluateParams{Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true)}
	answer, err := cdp.Call(within(p.t), p.Session, runtime.Evaluate, params)
	for tries := 0; err != nil && tries < 20 && (strings.Contains(err.Error(), "context") || strings.Contains(err.Error(), "navigated")); tries++ {
		if strings.Contains(err.Error(), "deadline") {
			break
		}
		answer, err = cdp.Call(within(p.t), p.Session, runtime.Evaluate, params) // The document changed under the call.
	}
	Check(p.t, err)
	if thrown := answer.ExceptionDetails; thrown != nil {
		p.t.Fatalf("%s threw %s", expression, thrown.Exception.Description)
	}
	if len(answer.Result.Value) > 0 {
		Check(p.t, json.Unmarshal(answer.Result.Value, &value.Value))
	}
	return value
}

// Click implements Page.
func (p *ChromePage) Click(selector string) {
	p.t.Helper()
	point := pointOn(p.t, p, selector)
	event := input.DispatchMouseEventParams{X: float64(point.X), Y: float64(point.Y), Button: "left", ClickCount: 1}
	event.Type = "mousePressed"
	CDP(p.t, p.Session, input.DispatchMouseEvent, event)
	event.Type = "mouseReleased"
	p.mayClose(func(session cdp.Session) error {
		_, err := cdp.Call(within(p.t), session, input.DispatchMouseEvent, event)
		return err
	})
}

// Drag implements Page.
func (p *ChromePage) Drag(from, to image.Point) {
	p.t.Helper()
	at := func(kind input.DispatchMouseEventType, point image.Point) {
		event := input.DispatchMouseEventParams{Type: kind, X: float64(point.X), Y: float64(point.Y), Button: "left", ClickCount: 1}
		CDP(p.t, p.Session, input.DispatchMouseEvent, event)
	}
	at("mousePressed", from)
	at("mouseMoved", from.Add(to).Div(2))
	at("mouseMoved", to)
	at("mouseReleased", to)
}

// Type implements Page.
func (p *ChromePage) Type(text string) {
	p.t.Helper()
	for _, character := range text {
		p.key(input.DispatchKeyEventParams{Key: string(character), Text: string(character)})
	}
}

// Press implements Page.
func (p *ChromePage) Press(key string) {
	p.t.Helper()
	key, shifted := strings.CutPrefix(key, "shift+")
	codes := map[string]int64{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40, "Delete": 46}
	event := input.DispatchKeyEventParams{Key: key, Code: key, WindowsVirtualKeyCode: codes[key], Text: map[string]string{"Enter": "\r"}[key]}
	if shifted {
		event.Modifiers = 8
	}
	p.key(event)
}

func (p *ChromePage) key(event input.DispatchKeyEventParams) {
	p.t.Helper()
	for _, event.Type = range []input.DispatchKeyEventType{"keyDown", "keyUp"} {
		p.mayClose(func(session cdp.Session) error {
			_, err := cdp.Call(within(p.t), session, input.DispatchKeyEvent, event)
			return err
		})
	}
}

// mayClose sends input that can close the window, which then never acknowledges it.
func (p *ChromePage) mayClose(send func(cdp.Session) error) {
	p.t.Helper()
	sent := make(chan error, 1)
	go func() { sent <- send(p.Session) }()
	Eventually(p.t, "the input is taken", func() bool {
		select {
		case err := <-sent:
			return err == nil || p.Closed()
		default:
			return p.Closed()
		}
	})
}

// Navigate implements Page.
func (p *ChromePage) Navigate(url string) {
	p.t.Helper()
	follow(p.t, p, url)
}

// Screenshot implements Page.
func (p *ChromePage) Screenshot() []byte {
	p.t.Helper()
	return CDP(p.t, p.Session, page.CaptureScreenshot, page.CaptureScreenshotParams{}).Data
}

// GoDark implements Page.
func (p *ChromePage) GoDark() {
	p.t.Helper()
	CDP(p.t, p.Session, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
}

// During implements Page.
func (p ChromePage) During(t testing.TB) Page {
	p.t = t
	return &p
}

// ToFront implements Page.
func (p *ChromePage) ToFront() {
	p.t.Helper()
	CDP(p.t, p.chrome.Session(""), target.ActivateTarget, target.ActivateTargetParams{TargetID: p.id})
}

// Close implements Page.
func (p *ChromePage) Close() {
	p.t.Helper()
	_, _ = cdp.Call(within(p.t), p.chrome.Session(""), target.CloseTarget, target.CloseTargetParams{TargetID: p.id})
	Eventually(p.t, "the page has closed", p.Closed)
}

// Closed implements Page.
func (p *ChromePage) Closed() bool {
	_, err := cdp.Call(within(p.t), p.chrome.Session(""), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: p.id})
	return err != nil
}
