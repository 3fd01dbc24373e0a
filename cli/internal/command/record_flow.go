package command

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"abg/gateway/ops"
)

// spellRecord makes `record TAB` into `record flow TAB`.
func spellRecord(args []string) []string {
	if len(args) < 2 || args[0] != "record" || args[1] == "--help" || args[1] == "-h" || ops.Find("record "+args[1]) != nil {
		return args
	}
	return slices.Insert(slices.Clone(args), 1, "flow")
}

// recordFlow saves the flow after each step. A file that exists is kept until there is a step to replace it with.
func (c call) recordFlow() (json.RawMessage, error) {
	path, err := c.destination(c.params.String("out"))
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	existed := err == nil
	if existed && !info.Mode().IsRegular() {
		return nil, unwritable(errors.New(path + " is not a file"))
	}
	c.params["out"] = path
	conn, err := c.home.Connect()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	interrupted, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer restore()
	var saved struct {
		Text  string
		Steps int
	}
	reply, err := conn.Follow(interrupted, c.request(c.params), func(news json.RawMessage) error {
		if saved.Text == "" {
			c.streams.notice("Recording the commands that are sent to the tab. Press Ctrl+C to stop.")
		}
		if err := json.Unmarshal(news, &saved); err != nil || existed && saved.Steps == 0 {
			return err
		}
		return c.save(path, []byte(saved.Text))
	})
	var result map[string]any
	if err == nil {
		err = json.Unmarshal(reply.Result, &result)
	}
	if err != nil {
		return nil, err
	}
	if result["path"] = path; existed && saved.Steps == 0 {
		result["warning"] = "Nothing was recorded, so the file is as it was."
	} else if strings.Contains(saved.Text, `"unrecorded": `) {
		result["warning"] = `A step marked "unrecorded" needs a selector before the flow can be replayed.`
	}
	return marshal(result), nil
}
