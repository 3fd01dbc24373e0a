package remote

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"abg/adapters"
)

// news is all that the companion shows. It is sent whole whenever a part may have changed.
type news struct {
	Status    *status              `json:"status,omitempty"`
	Approvals []adapters.Forwarded `json:"approvals,omitempty"`
}

// status keeps of the Gateway's results what the scope's description names.
type status struct {
	Version        string `json:"version"`
	ExtensionCount int    `json:"extensionCount"`
	Tabs           []struct {
		Ref      string `json:"ref"`
		Title    string `json:"title"`
		Origin   string `json:"origin"`
		Browser  string `json:"browser"`
		ReadOnly bool   `json:"readOnly"`
	} `json:"tabs"`
}

func (s *Service) serveEvents(v *visit) error {
	socket, release := v.upgrade()
	if socket == nil {
		return nil
	}
	defer release()
	ctx, cancel := context.WithCancel(v.presence)
	defer cancel()
	go func() {
		defer cancel()
		_, _, _ = socket.NextReader() // The companion says nothing, and this returns when it goes.
	}()
	stale := make(chan struct{}, 1)
	markStale := func(topic adapters.Topic) {
		if topic == adapters.SharesTopic && len(stale) == 0 {
			stale <- struct{}{}
		}
	}
	onlooker := s.gate.CompanionDashboard(v.grant.ID)
	if v.grant.has(adapters.StatusScope) {
		markStale(adapters.SharesTopic)
		onlooker.Follow(ctx, markStale)
	}
	var now news
	for ctx.Err() == nil {
		questions := s.questions.Next()
		if v.grant.has(adapters.ApprovalScope) {
			now.Approvals = s.approvalsFor(v.grant.ID)
		}
		_ = socket.SetWriteDeadline(time.Now().Add(silenceTime))
		if socket.WriteJSON(now) != nil {
			break
		}
		select {
		case <-stale:
			now.Status = look(ctx, onlooker)
		case <-questions:
		case <-time.After(silenceTime): // So that either end notices that the other has gone.
		case <-ctx.Done():
		}
	}
	return nil
}

func look(ctx context.Context, onlooker adapters.Dashboard) *status {
	var seen status
	gateway, gatewayErr := onlooker.Ask(ctx, "status", nil)
	tabs, tabsErr := onlooker.Ask(ctx, "tabs", nil)
	if errors.Join(gatewayErr, tabsErr, json.Unmarshal(gateway, &seen), json.Unmarshal(tabs, &seen.Tabs)) != nil {
		return nil
	}
	return &seen
}
