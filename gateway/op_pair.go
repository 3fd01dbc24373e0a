package gateway

import (
	"context"

	"abg/adapters"
)

// Pairing is the installation's offers and paired devices.
type Pairing interface {
	// Offer returns the offer's id, which may be logged, and the result, which may not.
	Offer(ctx context.Context, options OfferOptions) (id string, result any, err error)
	List() (any, error)
	Revoke(id string) (result any, err error)
	// ServesCompanion reports whether a page of that origin is the companion, in which approvals are answered.
	ServesCompanion(origin string) bool
	// Changed returns a channel that is closed when List next changes.
	Changed() <-chan struct{}
}

// OfferOptions describe an offer, and the listener for it.
type OfferOptions struct {
	Scopes                   []adapters.DeviceScope
	LAN, ControlURL, AuthKey string
	CertFile, KeyFile        string
	TailnetCert              bool
	// Profile is the id of the browser that is to ask the user, or "" for any.
	Profile string
	Notice  func(text string)
}

func (g *Gateway) pairingHandlers() map[string]handler {
	return map[string]handler{
		"pair offer": g.offerPairing,
		"pair list":  func(context.Context, *invocation) (any, error) { return g.config.Pairing.List() },
		"pair revoke": func(_ context.Context, in *invocation) (any, error) {
			return g.config.Pairing.Revoke(in.Params.String("id"))
		},
	}
}

func (g *Gateway) offerPairing(ctx context.Context, in *invocation) (any, error) {
	p := in.Params
	options := OfferOptions{
		LAN: p.String("lan"), ControlURL: p.String("controlUrl"), AuthKey: in.Caller.Env["TS_AUTHKEY"],
		CertFile: p.String("tlsCert"), KeyFile: p.String("tlsKey"), TailnetCert: p.Bool("tailnetCert"), Notice: in.Caller.Notice,
	}
	for _, scope := range p.List("scopes") {
		options.Scopes = append(options.Scopes, adapters.DeviceScope(scope))
	}
	if p.Has("profile") {
		share, err := g.shares.Profile(ctx, p.String("profile"))
		if err != nil {
			return nil, err
		}
		options.Profile = share.Adapter.Browser().ID
	}
	if err := in.logPending(); err != nil {
		return nil, err
	}
	id, result, err := g.config.Pairing.Offer(ctx, options)
	if err == nil {
		in.row.Note("offer", id)
	}
	return result, err
}
