package main

import (
	_ "embed"
	"fmt"
	"strings"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

//go:embed conventions.md
var conventions string

func reference() string {
	var out strings.Builder
	out.WriteString("<!-- Generated from gateway/ops by `make docs`. -->\n\n" + conventions)
	for _, group := range ops.Groups() {
		fmt.Fprintf(&out, "\n## %s\n", group.Title)
		for _, op := range group.Ops {
			describe(&out, op)
		}
	}
	out.WriteString(capabilityTable())
	out.WriteString("\n## Error codes\n\n| Code | What to do next |\n|---|---|\n")
	for _, code := range fault.Code("").Enum() {
		fmt.Fprintf(&out, "| `%s` | %s |\n", code, cell(code.Hint()))
	}
	return out.String()
}

func describe(out *strings.Builder, op ops.Op) {
	fmt.Fprintf(out, "\n### %s\n\n`abg %s`\n\n%s. %s\n", op.Name, op.Usage(), op.Summary, op.Notes)
	if op.Class != ops.Read {
		fmt.Fprintf(out, "Class: %s.\n", op.Class)
	}
	if len(op.Params) > 0 {
		out.WriteString("\n| Parameter | Meaning |\n|---|---|\n")
	}
	for _, param := range op.Params {
		help := param.Help
		if param.Default != nil {
			help += fmt.Sprintf(" (default `%v`)", param.Default)
		}
		if param.FileFlag != "" {
			help += fmt.Sprintf(", or from `--%s FILE` or `--stdin`; at most %d KiB", param.FileFlag, param.Limit()>>10)
		}
		fmt.Fprintf(out, "| `%s` | %s |\n", cell(param.Usage()), cell(help))
	}
	fmt.Fprintf(out, "\n```sh\n%s\n```\n", op.Example)
}

func cell(text string) string { return strings.ReplaceAll(text, "|", `\|`) }
