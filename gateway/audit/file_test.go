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
	"testing/synctest"
	"time"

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
	must(t, log.Sync())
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
	if _, err := audit.NewFile(dir, audit.DefaultRotateBytes).Repair("me"); !errors.Is(err, fault.AuditCorrupt) {
		t.Errorf("removed rows were repaired: %v", err)
	}
}

func TestADamagedHeadIsNamedAndRepairedAndCostsNoRow(t *testing.T) {
	otherHash := fmt.Sprintf(`{"v":1,"seq":3,"hash":"%064d"}`, 0)
	for _, content := range []string{"missing", "", `{"v":1,"seq":`, "{}", strings.Repeat("\x00", 300), otherHash} {
		for _, restart := range []bool{true, false} {
			dir := t.TempDir()
			log := audit.NewFile(dir, 300)
			fill(t, log, "a", "b", "c")
			if write(t, dir, "audit.head", []byte(content)); content == "missing" {
				must(t, os.Remove(filepath.Join(dir, "audit.head")))
			}
			if restart {
				log = audit.NewFile(dir, 300)
			}
			fill(t, log, "d", "e")
			if _, err := log.Verify(); !errors.Is(err, fault.AuditCorrupt) || !strings.Contains(err.Error(), "audit.head") {
				t.Errorf("with %.20q, got %v", content, err)
			}
			_, err := log.Repair("me")
			must(t, err)
			fill(t, log, "f")
			if _, err := audit.NewFile(dir, 300).Verify(); err != nil || actions(t, log) != "a b c d e recover f" {
				t.Errorf("with %.20q, got %q and %v", content, actions(t, log), err)
			}
		}
	}
}

func TestTheHeadFollowsTheRowsToTheDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		log := audit.NewFile(dir, audit.DefaultRotateBytes)
		fill(t, log, "a")
		rows, head := read(t, dir, "audit.jsonl"), read(t, dir, "audit.head")
		for _, action := range []string{"b", "c", "d"} {
			_, err := log.Append(audit.Row{Action: action, Outcome: audit.OK})
			must(t, err)
		}
		// A power cut now leaves this head, and any number of the new rows.
		for want, kept := range map[int64][]byte{1: rows, 4: read(t, dir, "audit.jsonl")} {
			after := t.TempDir()
			write(t, after, "audit.jsonl", kept)
			write(t, after, "audit.head", read(t, dir, "audit.head"))
			if got, err := audit.NewFile(after, audit.DefaultRotateBytes).Verify(); got != want || err != nil {
				t.Errorf("want %d rows, got %d and %v", want, got, err)
			}
		}
		time.Sleep(100 * time.Millisecond) // The test's own clock, which does not wait.
		if bytes.Equal(read(t, dir, "audit.head"), head) {
			t.Error("the rows are not on disk after 100 ms")
		}
	})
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

	must(t, log.Sync())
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
