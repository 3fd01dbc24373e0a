package markup

import (
	"regexp"
	"slices"
	"strings"
)

// The groups are what shows that brackets are something else (an escaped shortcode, an index), the slash, the name and
// the attributes.
var shortcodeTag = regexp.MustCompile(`(\[|\b)?\[(/?)([a-zA-Z][\w-]*)((?:[\s/][^\[\]]*)?)\]`)

// standsAlone lists WordPress's shortcodes that enclose nothing, and what prose puts in brackets.
var standsAlone = []string{"gallery", "audio", "video", "playlist", "x", "sic"}

type shortcode struct {
	name    string
	at      int
	closing bool
	// doubtful is one that may as well be prose, unless its name is closed somewhere.
	doubtful bool
}

func checkShortcodes(text string, report report) {
	tags, closedSomewhere := shortcodesIn(text, report)
	var open []shortcode
	openByName := map[string]int{}
	for _, tag := range tags {
		switch {
		case tag.doubtful && !closedSomewhere[tag.name]:
		case !tag.closing:
			open = append(open, tag)
			openByName[tag.name]++
		case openByName[tag.name] == 0:
			report(tag.at, "[/"+tag.name+"] closes nothing.")
		default:
			for closed := false; !closed; open = open[:len(open)-1] {
				inner := open[len(open)-1]
				openByName[inner.name]--
				if closed = inner.name == tag.name; !closed {
					report(inner.at, "["+inner.name+"] is not closed before [/"+tag.name+"].")
				}
			}
		}
	}
	for _, tag := range open {
		report(tag.at, "["+tag.name+"] is never closed.")
	}
}

func shortcodesIn(text string, report report) (tags []shortcode, closedSomewhere map[string]bool) {
	closedSomewhere = map[string]bool{}
	for _, match := range shortcodeTag.FindAllStringSubmatchIndex(text, -1) {
		name, attributes, rest := text[match[6]:match[7]], text[match[8]:match[9]], text[match[1]:]
		tag := shortcode{name: name, at: match[4] - 1, closing: match[5] > match[4]}
		if escaped := match[3] > match[2]; escaped {
			continue
		}
		checkAttributes(text[:match[1]], match[8], '[', ']', report)
		if strings.HasSuffix(attributes, "/") {
			continue
		}
		isIndexOrLink := match[2] >= 0 || strings.HasPrefix(rest, "(")
		isProse := name != strings.ToLower(name) || strings.TrimSpace(attributes) != ""
		tag.doubtful = slices.Contains(standsAlone, name) || (isIndexOrLink || isProse) && !strings.Contains(attributes, "=")
		closedSomewhere[name] = closedSomewhere[name] || tag.closing
		tags = append(tags, tag)
	}
	return tags, closedSomewhere
}
