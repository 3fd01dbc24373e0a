package audit

import (
	"strconv"
	"strings"
)

// LastRef returns the number of the highest ref that the log has seen given out. It reads the whole log, since a share
// that resumes is logged under its old ref.
func LastRef(log Sink) (last int, _ error) {
	for row, err := range log.Newest() {
		if err != nil {
			return 0, err
		}
		// Without an origin, the ref is only what a caller asked for.
		if number, err := strconv.Atoi(strings.TrimPrefix(row.Ref, "t")); err == nil && row.Origin != "" {
			last = max(last, number)
		}
	}
	return last, nil
}
