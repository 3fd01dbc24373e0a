package command

import (
	"encoding/json"
	"strings"
	"time"

	"abg/adapters/fault"
	"abg/cli/internal/doctor"
)

// doctor prints its report on stdout also when it fails, so that a script finds it in one place.
func (c call) doctor() (json.RawMessage, error) {
	report := doctor.Examine(c.home, c.timeout())
	if report.OK {
		return marshal(report), nil
	}
	c.streams.Out.printValue(report)
	var messages, fixes []string
	for _, check := range report.Checks {
		if check.Status == doctor.Fail {
			messages, fixes = append(messages, check.Message), append(fixes, check.Fix)
		}
	}
	return nil, fault.New(fault.ChecksFailed, "%s", strings.Join(messages, " ")).WithHint(fixes[0])
}

func (c call) timeout() time.Duration {
	return time.Duration(c.params.Int("timeout")) * time.Millisecond
}
