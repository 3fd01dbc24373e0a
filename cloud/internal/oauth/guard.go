package oauth

import (
	"errors"
	"net/http"
	"strings"

	"abg/cloud/internal/limit"
	"abg/cloud/internal/relay"
	"abg/cloud/internal/store"
	"abg/gateway/local"
)

// Guard admits the requests that bear a live access token for this resource.
func (s *Server) Guard(serve func(http.ResponseWriter, *http.Request, relay.Client)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" && origin != s.issuer {
			limit.Refuse(w, http.StatusForbidden, "invalid_request", "A web page cannot be a client.")
			return
		}
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		challenge := `Bearer resource_metadata="` + s.issuer + ResourceMetadata + local.CloudResource + `", scope="` + strings.Join(scopes(true), " ") + `"`
		if !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", challenge)
			limit.Refuse(w, http.StatusUnauthorized, "invalid_request", "An access token is needed.")
			return
		}
		switch token, err := s.store.Token(strings.TrimSpace(secret)); {
		case err != nil && !errors.Is(err, store.ErrNotFound):
			unavailable(w, err)
		case err != nil || token.Refresh || token.Resource != s.resource:
			w.Header().Set("WWW-Authenticate", challenge+`, error="invalid_token"`)
			limit.Refuse(w, http.StatusUnauthorized, "invalid_token", "The access token has expired, was revoked, or is not for this service.")
		default:
			serve(w, r, relay.Client{Member: token.Member, Grant: token.ID, Name: token.ClientName, Writes: token.MayWrite})
		}
	})
}

// DescribeClient tells a client whose it is.
func (s *Server) DescribeClient(w http.ResponseWriter, _ *http.Request, client relay.Client) {
	member, err := s.store.Member(client.Member)
	if err != nil {
		unavailable(w, err)
		return
	}
	standing := local.ClientAccess{Member: member.Name, Access: "read"}
	if client.Writes {
		standing.Access = "write"
	}
	writeJSON(w, http.StatusOK, standing)
}
