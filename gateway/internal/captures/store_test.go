package captures

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestCapturesAreBoundedInSizeNumberAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var store Store[string]
		holds := func(tab string, want bool) {
			t.Helper()
			if got, found := store.Find(Key{Tab: tab}); found != want || found && got != tab {
				t.Errorf("%s: got %q, %v", tab, got, found)
			}
		}
		keep := func(tab string, bytes int) { store.Keep(Key{Tab: tab}, tab, bytes) }
		keep("a", maxBytes/2)
		keep("b", maxBytes/2)
		holds("a", true)
		keep("c", 1)
		holds("b", false)
		holds("a", true)
		for i := range maxEntries - 1 {
			keep(strconv.Itoa(i), 1)
		}
		holds("c", false)
		holds("a", true)
		store.Forget("", "a")
		holds("a", false)
		time.Sleep(KeptFor + time.Second) // The test's own clock, which does not wait.
		if holds("1", false); store.bytes != 0 {
			t.Errorf("%d bytes are left", store.bytes)
		}
	})
}
