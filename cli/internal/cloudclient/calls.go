package cloudclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"abg/adapters/fault"
	"abg/gateway/local"
	"abg/gateway/server"
)

const maxAnswerBytes = 64 << 10

// Dial opens the stream for one call.
func Dial(home local.Home) (server.Stream, error) {
	ctx, cancel := context.WithTimeout(context.Background(), answerTime)
	defer cancel()
	a, err := current(ctx, home)
	if err != nil {
		return nil, err
	}
	socket, response, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(a.URL, "http")+local.CloudCalls, a.bearer())
	switch {
	case err == nil:
		return server.StreamOver(socket), nil
	case response != nil:
		return nil, a.refusal(response)
	}
	return nil, unreachable(a.URL, err)
}

func (a account) bearer() http.Header {
	return http.Header{"Authorization": {"Bearer " + a.Token.AccessToken}}
}

func (a account) refusal(response *http.Response) error {
	if response.StatusCode == http.StatusUnauthorized {
		return a.revoked()
	}
	var failure fault.Error
	if json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&failure) == nil && failure.Message != "" {
		return &failure
	}
	return unreachable(a.URL, errors.New("it answered "+response.Status))
}

// Status asks the service, since the member can revoke the client there at any time.
func Status(ctx context.Context, home local.Home) (any, error) {
	a, err := current(ctx, home)
	var standing local.ClientAccess
	if err == nil {
		standing, err = a.standing(ctx)
	}
	switch {
	case errors.Is(err, errLoggedOut):
		return map[string]any{"loggedIn": false}, nil
	case errors.Is(err, fault.PermissionRequired):
		return map[string]any{"loggedIn": false, "url": a.URL, "reason": fault.From(err).Reason}, nil
	}
	return map[string]any{"loggedIn": true, "url": a.URL, "member": standing.Member, "access": standing.Access}, err
}

func (a account) standing(ctx context.Context) (standing local.ClientAccess, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL+local.CloudStanding, nil)
	if err != nil {
		return standing, err
	}
	request.Header = a.bearer()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return standing, unreachable(a.URL, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return standing, a.refusal(response)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&standing); err != nil {
		return standing, unreachable(a.URL, err)
	}
	return standing, nil
}
