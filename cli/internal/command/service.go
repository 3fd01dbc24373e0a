package command

import (
	"encoding/json"
	"time"

	"abg/adapters/fault"
	"abg/cli/internal/service"
	"abg/gateway/ops"
)

// setupWithService does the ordinary setup first, so that a Gateway that cannot start says why, and gets no service.
func (c call) setupWithService() (json.RawMessage, error) {
	login, err := service.For(c.home, c.timeout())
	if err == nil {
		err = login.Check()
	}
	if err != nil {
		return nil, err
	}
	wasRunning := c.gatewayAnswers()
	reply, err := c.send()
	var result map[string]any
	if err == nil {
		err = json.Unmarshal(reply.Result, &result)
	}
	if err != nil {
		return nil, err
	}
	undo, err := login.Install()
	if err != nil {
		return nil, err
	}
	// A Gateway that was running may have launched browsers or an approval open, so it is left alone.
	if !wasRunning && login.Supervised() {
		if err := c.handOver(login); err != nil {
			undo()
			return nil, err
		}
	}
	result["service"] = map[string]any{"manager": login.Manager, "name": login.Name, "path": login.Path, "started": !wasRunning}
	return marshal(result), nil
}

// handOver replaces the Gateway that setup has started with the service's.
func (c call) handOver(login service.Service) error {
	stop := call{op: ops.Find("stop"), home: c.home, streams: c.streams}
	if _, err := stop.ifRunning(); err != nil {
		return err
	}
	if err := login.Start(); err != nil {
		return err
	}
	// A service manager returns once the process exists, and nothing announces that it listens.
	for deadline := time.Now().Add(c.timeout()); !c.gatewayAnswers(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fault.New(fault.ServiceFailed, "%s started the service, but no Gateway answers.", login.Manager).
				WithHint("See " + c.home.Path("gateway.log") + ".")
		}
	}
	return nil
}

func (c call) gatewayAnswers() bool {
	conn, err := c.home.Dial()
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func (c call) removeService() (json.RawMessage, error) {
	login, err := service.For(c.home, c.timeout())
	if err != nil {
		return nil, err
	}
	removed, err := login.Remove()
	return marshal(map[string]any{"ok": true, "removed": removed, "path": login.Path}), err
}
