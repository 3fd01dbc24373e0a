package flow

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"abg/gateway/ops"
)

// placeholder is compiled on first use, since every command pays for what the program does at its start.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*((?i:vars?|secrets?))\.([^{}]*?)\s*\}\}`) })

// Values are what the placeholders stand for, by kind ("var" or "secret") and name.
type Values map[string]map[string]string

// Names lists the placeholders of one kind, in the order of their first use.
func (f Flow) Names(kind string) []string {
	names := []string{}
	for _, step := range f.Steps {
		for _, key := range slices.Sorted(maps.Keys(step)) {
			for _, text := range textsIn(step[key]) {
				for _, found := range placeholder().FindAllStringSubmatch(text, -1) {
					if found[1] == kind && !slices.Contains(names, found[2]) {
						names = append(names, found[2])
					}
				}
			}
		}
	}
	return names
}

// Default is a variable's value in the file.
func (f Flow) Default(name string) (text string, has bool) {
	switch value := f.Variables[name].(type) {
	case bool:
		return strconv.FormatBool(value), true
	case string:
		return value, true
	}
	return "", false
}

// Filled returns a step's parameters with the values in place. A value stays text: it is never looked through again.
func (s Step) Filled(values Values) ops.Params {
	fill := func(text string) string {
		return placeholder().ReplaceAllStringFunc(text, func(whole string) string {
			found := placeholder().FindStringSubmatch(whole)
			return values[found[1]][found[2]]
		})
	}
	params := s.Params()
	for _, param := range ops.Find(s.Op()).AllParams() {
		switch value := params[param.Name].(type) {
		case string:
			params[param.Name] = param.Listed(fill(value))
			// JSON has no other way to put a placeholder where a number goes.
			if number, err := strconv.ParseFloat(fill(value), 64); err == nil && (param.Kind == ops.Int || param.Kind == ops.Number) {
				params[param.Name] = number
			}
		case []any:
			if texts := textsIn(value); len(texts) == len(value) {
				for i, text := range texts {
					texts[i] = fill(text)
				}
				params[param.Name] = texts
			}
		}
	}
	return params
}

// textsIn returns a copy of the strings that a parameter's value has.
func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []string:
		return slices.Clone(value)
	case []any:
		for _, item := range value {
			if text, ok := item.(string); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
