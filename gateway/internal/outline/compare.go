// Package outline tells how the outline of a page has changed.
package outline

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Kind is what happened to a line.
type Kind string

// The kinds. A line has Changed when its ref is on both sides.
const (
	Added   Kind = "added"
	Changed Kind = "changed"
	Removed Kind = "removed"
)

// Change is a line without its indentation: as it now is, or as it was if it was Removed.
type Change struct {
	Kind Kind
	Line string
	// Index is the line's place in its outline.
	Index int
}

var lineParts = regexp.MustCompile(`^(\S*)(?: ("(?:\\.|[^"\\])*"))?(?: (@e\d+))?`)

// Element is what the line itself says of its element.
func (c Change) Element() map[string]any {
	parts, name := lineParts.FindStringSubmatch(c.Line), ""
	_ = json.Unmarshal([]byte(parts[2]), &name) // It may have none.
	element := map[string]any{"role": parts[1]}
	if name != "" {
		element["name"] = name
	}
	if parts[3] != "" {
		element["ref"] = parts[3]
	}
	return element
}

// Lines writes the changes with +, ~ and - in front.
func Lines(changes []Change) []string {
	signs := map[Kind]string{Added: "+ ", Changed: "~ ", Removed: "- "}
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = signs[change.Kind] + change.Line
	}
	return lines
}

// Compare lists the changes in reading order. A line that has moved is removed in one place and added in another.
func Compare(before, after string) []Change {
	return pairByRef(slices.Concat(hunks(before, after)...))
}

// hunks are the runs of changes between the lines that stayed.
func hunks(before, after string) (all [][]Change) {
	old, now := split(before), split(after)
	i, j := 0, 0
	for _, kept := range append(common(old, now), [2]int{len(old), len(now)}) {
		var changes []Change
		for ; i < kept[0]; i++ {
			changes = append(changes, Change{Removed, old[i], i})
		}
		for ; j < kept[1]; j++ {
			changes = append(changes, Change{Added, now[j], j})
		}
		if changes != nil {
			all = append(all, changes)
		}
		i, j = i+1, j+1
	}
	return all
}

func split(outline string) (lines []string) {
	for line := range strings.Lines(outline) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// common returns the places of the lines that stayed. The search gives up after some hundred differences, so the lines
// that only one side has are kept out of it.
func common(old, now []string) (pairs [][2]int) {
	a, placesInOld := alsoIn(old, now)
	b, placesInNow := alsoIn(now, old)
	i, j := 0, 0
	for _, edit := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a)}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			pairs = append(pairs, [2]int{placesInOld[i], placesInNow[j]})
		}
		i, j = edit.End, edit.ReplEnd
	}
	return pairs
}

func alsoIn(lines, others []string) (shared []string, places []int) {
	present := make(map[string]bool, len(others))
	for _, line := range others {
		present[line] = true
	}
	for i, line := range lines {
		if present[line] {
			shared, places = append(shared, line), append(places, i)
		}
	}
	return shared, places
}

func pairByRef(changes []Change) (paired []Change) {
	refs := make([]string, len(changes))
	sides := map[Kind]map[string]string{Added: {}, Removed: {}}
	for i, change := range changes {
		if !strings.Contains(change.Line, " @e") {
			continue
		}
		if refs[i] = lineParts.FindStringSubmatch(change.Line)[3]; refs[i] != "" {
			sides[change.Kind][refs[i]] = change.Line
		}
	}
	for i, change := range changes {
		was, is := sides[Removed][refs[i]], sides[Added][refs[i]]
		if was != "" && is != "" && was != is {
			if change.Kind == Removed {
				continue
			}
			change.Kind = Changed
		}
		paired = append(paired, change)
	}
	return paired
}
