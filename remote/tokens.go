package remote

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/gorilla/websocket"

	"abg/adapters"
	"abg/adapters/fault"
	"abg/remote/wire"
)

const tokenTime = 10 * time.Minute

// claims has the Gateway as its audience, and the device as its subject.
type claims struct {
	jwt.RegisteredClaims
	Scopes []adapters.DeviceScope `json:"scopes"`
}

func (s *Service) tokenKey() (gateway string, key []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Gateway, s.state.TokenKey
}

func (s *Service) renew(v *visit, credential wire.Credential) (token wire.Token, err error) {
	g, _, found := s.findDevice(credential.Device)
	if digest := sha256.Sum256([]byte(credential.Renewal)); !found || subtle.ConstantTimeCompare(digest[:], g.RenewalDigest) != 1 {
		return token, errRevoked
	}
	if err := v.isOf(g); err != nil {
		return token, err
	}
	gateway, key := s.tokenKey()
	token.ExpiresIn = int(tokenTime.Seconds())
	token.Token, err = jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		jwt.RegisteredClaims{Audience: jwt.ClaimStrings{gateway}, Subject: g.ID, ExpiresAt: jwt.NewNumericDate(time.Now().Add(tokenTime))}, g.Scopes,
	}).SignedString(key)
	return token, err
}

// admit checks the visit's token, and the grant behind it, for any one of the scopes.
func (s *Service) admit(v *visit, scopes []adapters.DeviceScope) error {
	text, _ := strings.CutPrefix(v.Header.Get("Authorization"), "Bearer ")
	// A page can give a WebSocket no header but this one.
	if protocols := websocket.Subprotocols(v.Request); len(protocols) == 2 {
		text = protocols[1]
	}
	gateway, key := s.tokenKey()
	var token claims
	_, err := jwt.ParseWithClaims(text, &token, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithAudience(gateway), jwt.WithExpirationRequired())
	if errors.Is(err, jwt.ErrTokenExpired) {
		return denied("expired_token", "The token has expired.")
	}
	if err != nil {
		return denied("bad_token", "The token is not one of this Gateway's.")
	}
	g, presence, found := s.findDevice(token.Subject)
	if !found {
		v.row.Note("device", token.Subject)
		return errRevoked
	}
	if err := v.isOf(g); err != nil {
		return err
	}
	if g.Scopes = common(g.Scopes, token.Scopes); !slices.ContainsFunc(scopes, g.has) {
		return denied("out_of_scope", "This device was not given the scope for that.")
	}
	if v.grant, v.presence = g, presence; g.has(adapters.ApprovalScope) {
		s.noteCompanion(presence, "https://"+v.Host)
	}
	return nil
}

func (v *visit) isOf(g grant) error {
	v.row.Note("device", g.ID)
	if g.Place != v.door.name || g.Peer.Node != v.peer.Node {
		return denied("other_node", "This device was paired from another node, or at another address.")
	}
	return nil
}

func denied(reason, message string) error {
	return fault.New(fault.PermissionRequired, "%s", message).WithReason(reason).WithHint("Ask the user to pair this device again.")
}
