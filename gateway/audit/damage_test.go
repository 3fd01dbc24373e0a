package audit

import (
	"os"
	"path/filepath"
	"testing"
)

func FuzzADamagedLogIsNotVouchedForAndTakesNewRows(f *testing.F) {
	f.Add([]byte("{\"v\":1,\"seq\":1,\"action\":\"read\",\"hash\":\"00\"}\n\n{\"seq\":"))
	f.Fuzz(func(t *testing.T, content []byte) {
		dir := t.TempDir()
		earlier := NewFile(dir, DefaultRotateBytes)
		if _, err := earlier.Append(Row{Action: "lost", Outcome: OK}); err != nil || earlier.Sync() != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, currentName), content, 0o600); err != nil {
			t.Fatal(err)
		}
		log := NewFile(dir, DefaultRotateBytes)
		if _, err := log.Append(Row{Action: "newest", Outcome: OK}); err != nil {
			t.Fatal(err)
		}
		if _, err := log.Verify(); err == nil {
			t.Error("the loss of a row went unnoticed")
		}
		var actions []string
		for row, err := range log.Newest() {
			if actions = append(actions, row.Action); err != nil {
				t.Fatal(err)
			}
		}
		if len(actions) == 0 || actions[0] != "newest" {
			t.Errorf("the rows are %q", actions)
		}
	})
}
