// Package markup finds the mistakes that break HTML and shortcodes when they are written by hand or by a model.
package markup

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxIssues    = 200
	excerptRunes = 40
)

// Issue is one mistake. Its position counts characters: Offset from 0, Line and Column from 1.
type Issue struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Offset  int    `json:"offset"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Excerpt string `json:"excerpt"`
}

// A report takes a mistake at an offset in bytes.
type report func(at int, message string)

// Check applies the rules that are named, or all of them. It returns the first issues, and whether there are more.
func Check(text string, rules []string) (issues []Issue, more bool) {
	issues = []Issue{}
	for _, rule := range []struct {
		name  string
		check func(string, report)
	}{{"html-attrs", checkTags}, {"shortcodes", checkShortcodes}} {
		if len(rules) == 0 || slices.Contains(rules, rule.name) {
			rule.check(text, func(at int, message string) {
				issues = append(issues, Issue{Rule: rule.name, Message: message, Offset: at})
			})
		}
	}
	slices.SortStableFunc(issues, func(a, b Issue) int { return a.Offset - b.Offset })
	issues, more = issues[:min(len(issues), maxIssues)], len(issues) > maxIssues
	for i := range issues {
		issues[i].locate(text)
	}
	return issues, more
}

func (issue *Issue) locate(text string) {
	before, rest := text[:issue.Offset], text[issue.Offset:]
	issue.Offset, issue.Line = utf8.RuneCountInString(before), 1+strings.Count(before, "\n")
	issue.Column = 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	line, _, _ := strings.Cut(rest[:min(len(rest), excerptRunes*utf8.UTFMax)], "\n")
	issue.Excerpt = string([]rune(line)[:min(utf8.RuneCountInString(line), excerptRunes)])
}
