// Package faults_test breaks the real programs while they work. The site, not a command's answer, says what ran.
package faults_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	. "abg/testbed/driver"
)

// till is a page with a button for every write. The site hears of a click before the page does anything else.
type till struct {
	URL    string
	mu     sync.Mutex
	clicks map[string]int
	used   int
}

func newTill(site *Site, buttons int) *till {
	t := &till{clicks: map[string]int{}}
	report := site.Handler(func(_ http.ResponseWriter, r *http.Request) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.clicks["#"+r.URL.RawQuery]++
	})
	var page strings.Builder
	for i := range buttons {
		fmt.Fprintf(&page, `<button id="b%d">%[1]d</button>`, i)
	}
	t.URL = site.Page(`<title>Till</title><script>onclick = ({target}) => {
		const request = new XMLHttpRequest(); request.open("POST", "` + report + `?" + target.id, false); request.send() }</script>` + page.String())
	return t
}

// next gives a button that no write has had.
func (t *till) next() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.used++
	return fmt.Sprint("#b", t.used-1)
}

func (t *till) times(button string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.clicks[button]
}

// outcome is "ok", or the code of the failure.
func outcome(result Result) string {
	if result.Exit == 0 {
		return "ok"
	}
	var failure struct{ Error string }
	// A notice may come first.
	_ = json.Unmarshal([]byte(result.Stderr[max(0, strings.Index(result.Stderr, "{")):]), &failure)
	return cmp.Or(failure.Error, "no answer from "+result.String())
}
