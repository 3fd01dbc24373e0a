package plugins

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"abg/gateway/ops"
	"abg/gateway/plugins/engine"
)

var (
	//go:embed starter/index.js
	starterScript string
	//go:embed starter/plugin.json
	starterManifest string
	//go:embed starter/host.d.ts
	hostDeclarations string
)

// Starter returns the files of a new plugin, by name.
func Starter(name string) map[string]string {
	return map[string]string{"index.js": starterScript, "plugin.json": strings.Replace(starterManifest, "NAME", name, 1), "abg.d.ts": Declarations()}
}

// Options lists what a plugin may pass to an operation: nothing that names another tab or a file.
func Options(op *ops.Op) []ops.Param {
	return slices.DeleteFunc(op.AllParams(), func(param ops.Param) bool {
		return param.Client || param.Kind == ops.Files || slices.Contains([]string{"tab", "tabs", "matchUrl", "matchTitle", "out"}, param.Name)
	})
}

// Declarations is the host API in TypeScript.
func Declarations() string {
	var actions strings.Builder
	comment := strings.NewReplacer("*/", `*\/`)
	for _, op := range ops.All() {
		if !op.OnTab() || op.UsesFiles() {
			continue
		}
		var options strings.Builder
		optional := map[bool]string{false: "?"}
		needsOptions := op.Target == ops.Required
		for _, param := range Options(op) {
			needsOptions = needsOptions || param.Required
			fmt.Fprintf(&options, "      /** %s */\n      %s%s: %s;\n", comment.Replace(param.Help), param.Name, optional[param.Required], typeOf(param))
		}
		fmt.Fprintf(&actions, "    /** %s. */\n    %s(options%s: {\n%s    }): Promise<Data>;\n", op.Summary, engine.Action(op), optional[needsOptions], &options)
	}
	return hostDeclarations + "\ndeclare namespace Abg {\n  interface Tab {\n" + actions.String() + "  }\n}\n"
}

func typeOf(param ops.Param) string {
	text := "string"
	if param.Enum != nil {
		text = `"` + strings.Join(param.Enum, `" | "`) + `"`
	}
	switch param.Kind {
	case ops.Int, ops.Number:
		return "number"
	case ops.Bool:
		return "boolean"
	case ops.List:
		return text + " | Array<" + text + ">"
	}
	return text
}
