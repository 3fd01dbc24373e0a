package outline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Observation is the outlines around an action.
type Observation struct {
	Before, After string
	// Restless means that the page never stopped changing.
	Restless bool
	// Hovered means that the action was a hover, so that what it brought up is its effect.
	Hovered bool
	// Later gives the outline a moment after After. It is called only if a line may be a clock.
	Later func() string
}

var (
	incidental = regexp.MustCompile(`^(\S*(?: "(?:\\.|[^"\\])*")?)(?: @e\d+)?`)
	age        = regexp.MustCompile(`(?i)\b(?:just now|now|(an?|\d+) ?(s|m|h|d)(?:ec|econd|in|inute|r|our|ay)?s? ago)\b`)
	ticks      = regexp.MustCompile(`\d+|[\x{2800}-\x{28ff}◐◓◑◒◴◷◶◵|/-]|\\\\|\.+|…`)
	clock      = regexp.MustCompile(`\d:\d\d|\d ?(ms|s|sec|seconds?)\b`)
	// A spinner, or a part of a table or a list that is only there to hold others.
	saysNothing = regexp.MustCompile(`^(progressbar( "(?:\\.|[^"\\])*")?|(grid)?cell|rowheader|columnheader|list|listitem)$`)
)

// Effects lists the changes that the action can have caused: not a row that was drawn again and reads the same, an age
// that has grown, a spinner, or a line that goes on changing by itself.
func (o Observation) Effects() []Change {
	var later []string
	changesAgain := func(line string) bool {
		if later == nil {
			later = append(split(o.Later()), "")
			for i := range later {
				later[i] = o.reading(later[i])
			}
		}
		return len(later) > 1 && !slices.Contains(later, line)
	}
	var changes []Change
	for _, hunk := range hunks(o.Before, o.After) {
		dropped := map[Change]bool{}
		for _, pair := range o.alikeIn(hunk) {
			was, is := o.reading(pair[0].Line), o.reading(pair[1].Line)
			if was == is || hasAged(was, is) || (o.Restless || clock.MatchString(is)) && changesAgain(is) {
				dropped[pair[0]], dropped[pair[1]] = true, true
			}
		}
		changes = append(changes, slices.DeleteFunc(hunk, func(c Change) bool { return dropped[c] || saysNothing.MatchString(c.Line) })...)
	}
	return pairByRef(changes)
}

// reading is a line without its ref, and without what follows from a dialog or from where the pointer is.
func (o Observation) reading(line string) string {
	line = strings.TrimSuffix(incidental.ReplaceAllString(line, "$1"), " inert")
	if o.Hovered {
		return line
	}
	return strings.TrimSuffix(line, " onHover")
}

// alikeIn pairs the removed and the added lines that differ at most in their numbers. Where one more of a kind has come
// or gone, there is no telling which, and a wrong guess would give the ref of another row.
func (o Observation) alikeIn(hunk []Change) (pairs [][2]Change) {
	sides, shapes, surplus := map[Kind][]Change{}, map[Kind][]string{}, map[string]int{}
	for _, change := range hunk {
		shape := ticks.ReplaceAllString(age.ReplaceAllString(o.reading(change.Line), "0"), "")
		sides[change.Kind], shapes[change.Kind] = append(sides[change.Kind], change), append(shapes[change.Kind], shape)
		surplus[shape] += map[Kind]int{Added: 1, Removed: -1}[change.Kind]
	}
	for _, places := range common(shapes[Removed], shapes[Added]) {
		if surplus[shapes[Added][places[1]]] == 0 {
			pairs = append(pairs, [2]Change{sides[Removed][places[0]], sides[Added][places[1]]})
		}
	}
	return pairs
}

// hasAged is false of an age that has shrunk, as "Saved 5 minutes ago" does on saving, or that has leapt.
func hasAged(was, is string) bool {
	if age.ReplaceAllString(was, "") != age.ReplaceAllString(is, "") || !age.MatchString(was) || !age.MatchString(is) {
		return false
	}
	before, _ := ageIn(was)
	after, unit := ageIn(is)
	return before < after && after-before <= max(unit, time.Minute)
}

func ageIn(line string) (length, unit time.Duration) {
	parts := age.FindStringSubmatch(line)
	unit = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}[strings.ToLower(parts[2])]
	count, err := strconv.Atoi(parts[1])
	if err != nil {
		count = 1
	}
	return time.Duration(count) * unit, unit
}
