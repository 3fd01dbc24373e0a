package command

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"abg/gateway/local"
	"abg/gateway/ops"
)

// complete offers the choices for the plain argument at that index.
func complete(slots []ops.Param, index int) []string {
	switch {
	case index >= len(slots):
		return nil
	case slots[index].Place == ops.AtTab:
		return sharedTabs()
	}
	return slots[index].Enum
}

// sharedTabs starts no Gateway: pressing Tab must be harmless.
func sharedTabs() (choices []string) {
	home, err := local.HomeFromEnv()
	if err != nil {
		return nil
	}
	conn, err := home.Dial()
	if err != nil {
		return nil
	}
	defer conn.Close()
	request := local.Request{Op: "tabs", Agent: "shell completion", Params: ops.Params{"compact": true, "timeout": 500.0}}
	var tabs []struct{ Ref, Title string }
	if reply, err := conn.Call(request, nil, func(bool) {}); err == nil {
		_ = json.Unmarshal(reply.Result, &tabs)
	}
	for _, tab := range tabs {
		choices = append(choices, cobra.CompletionWithDesc(tab.Ref, plainWords(tab.Title)))
	}
	return choices
}

// plainWords leaves nothing of a page's title that a shell could act on.
func plainWords(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ")
}
