package audit_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"abg/adapters/fault"
	"abg/gateway/audit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fill(t *testing.T, log *audit.File, actions ...string) {
	t.Helper()
	for _, action := range actions {
		_, err := log.Append(audit.Row{Action: action, Outcome: audit.OK})
		must(t, err)
	}
}

func actions(t *testing.T, log *audit.File) string {
	t.Helper()
	var seen []string
	for row, err := range log.Newest() {
		must(t, err)
		seen = append(seen, strings.TrimSuffix(row.Action+":"+row.Outcome, ":ok"))
	}
	slices.Reverse(seen)
	return strings.Join(seen, " ")
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return data
}

func write(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
}

func wantCorrupt(t *testing.T, log *audit.File, row int) {
	t.Helper()
	if _, err := log.Verify(); !errors.Is(err, fault.AuditCorrupt) || !strings.Contains(err.Error(), fmt.Sprintf("row %d ", row)) {
		t.Errorf("want row %d to be named, got %v", row, err)
	}
}

func TestACrashAtAnyByteOfARowLosesNoOtherRow(t *testing.T) {
	dir := t.TempDir()
	log := audit.NewFile(dir, audit.DefaultRotateBytes)
	fill(t, log, "a", "b")
	before, head := len(read(t, dir, "audit.jsonl")), read(t, dir, "audit.head")
	fill(t, log, "c")
	whole := read(t, dir, "audit.jsonl")
	for end := before; end <= len(whole); end++ {
		write(t, dir, "audit.jsonl", whole[:end])
		write(t, dir, "audit.head", head)
		restarted := audit.NewFile(dir, audit.DefaultRotateBytes)
		fill(t, restarted, "d")
		want := map[int]string{before: "a b d", len(whole): "a b c d"}[end]
		if want == "" {
			want = "a b recover d"
		}
		if _, err := restarted.Verify(); err != nil || actions(t, restarted) != want {
			t.Fatalf("cut at %d of %d: %q, %v", end, len(whole), actions(t, restarted), err)
		}
	}
}

func TestAnyChangedByteAndAnyRemovedRowIsNamed(t *testing.T) {
	dir := t.TempDir()
	fill(t, audit.NewFile(dir, audit.DefaultRotateBytes), "a", "b", "c", "d")
	whole, head := read(t, dir, "audit.jsonl"), read(t, dir, "audit.head")
	damaged := func(data []byte, row int) {
		t.Helper()
		write(t, dir, "audit.jsonl", data)
		write(t, dir, "audit.head", head)
		log := audit.NewFile(dir, audit.DefaultRotateBytes)
		wantCorrupt(t, log, row)
		fill(t, log, "later") // Going on must not paper over it.
		wantCorrupt(t, log, row)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		changed, at := bytes.Clone(whole), random.IntN(len(whole))
		changed[at] ^= 1 << random.IntN(7)
		damaged(changed, bytes.Count(whole[:at], []byte("\n"))+1)
	}
	lines := bytes.SplitAfter(whole, []byte("\n"))
	for i := range 4 {
		damaged(slices.Concat(slices.Delete(slices.Clone(lines), i, i+1)...), i+1)
	}
	damaged(nil, 1)

	write(t, dir, "audit.jsonl", whole)
	must(t, os.Remove(filepath.Join(dir, "audit.head")))
	wantCorrupt(t, audit.NewFile(dir, audit.DefaultRotateBytes), 1)
}

func TestRotationKeepsTheChainAndAWriteWithItsOutcome(t *testing.T) {
	dir := t.TempDir()
	log := audit.NewFile(dir, 300)
	pending, err := log.Append(audit.Row{Action: "click", Outcome: audit.Pending})
	must(t, err)
	_, err = log.Append(audit.Row{Action: "fill", Outcome: audit.Pending})
	must(t, err)
	fill(t, log, "a", strings.Repeat("b", 200_000), "c")
	_, err = log.Append(audit.Row{Action: "click", Outcome: audit.OK, Completes: pending})
	must(t, err)
	want := " a " + strings.Repeat("b", 200_000) + " c click"
	if got := actions(t, log); got != "fill:pending"+want {
		t.Errorf("got %.100q", got)
	}

	log = audit.NewFile(dir, 300)
	if got := actions(t, log); got != "fill:outcome_unknown"+want {
		t.Errorf("after a restart, got %.100q", got)
	}
	rotated, _ := filepath.Glob(filepath.Join(dir, "audit-*.jsonl"))
	if rows, err := log.Verify(); rows != 6 || err != nil || len(rotated) < 2 {
		t.Fatalf("%d rows, %d rotated files, %v", rows, len(rotated), err)
	}
	must(t, os.Remove(rotated[0]))
	wantCorrupt(t, log, 1)
}
