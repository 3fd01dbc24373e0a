package link

import (
	"context"

	"abg/adapters"
)

// PairingMethods lists what a desktop's extension answers about devices. These requests name no share.
func PairingMethods() []adapters.Signature {
	return []adapters.Signature{
		{Name: "greet", Args: new(adapters.Applicant), Result: new(string)},
		{Name: "confirm", Args: new(adapters.Opening), Result: new([]adapters.DeviceScope)},
		{Name: "decide", Args: new(adapters.Verdict), Result: new(struct{})},
	}
}

// Desktop implements adapters.Desktop.
type Desktop struct{ *Conn }

func (d Desktop) ask(ctx context.Context, method string, params, result any) error {
	request := &Request{Method: method, Params: params}
	return d.call(ctx, request, Command{Pairing: request}, result)
}

// Greet implements adapters.Desktop.
func (d Desktop) Greet(ctx context.Context, applicant adapters.Applicant) (nonce string, err error) {
	err = d.ask(ctx, "greet", applicant, &nonce)
	return nonce, err
}

// Confirm implements adapters.Desktop.
func (d Desktop) Confirm(ctx context.Context, opening adapters.Opening) (scopes []adapters.DeviceScope, err error) {
	err = d.ask(ctx, "confirm", opening, &scopes)
	return scopes, err
}

// Decide implements adapters.Desktop.
func (d Desktop) Decide(ctx context.Context, verdict adapters.Verdict) error {
	return d.ask(ctx, "decide", verdict, new(struct{}))
}

// SetPairedDevices implements adapters.Desktop.
func (d Desktop) SetPairedDevices(devices []string) {
	devices = append([]string{}, devices...)
	d.notify(Command{PairedDevices: &devices})
}

// OnForwarded implements adapters.Desktop.
func (d Desktop) OnForwarded(show func([]adapters.Forwarded)) { d.forwarded = show }

// Identify replaces what the browser said of itself. It is called before the link is used.
func (c *Conn) Identify(browser adapters.Browser) { c.browser = browser }
