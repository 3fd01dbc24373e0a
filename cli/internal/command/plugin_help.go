package command

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"abg/adapters/fault"
	"abg/gateway/local"
	"abg/gateway/ops"
)

const pluginFlags = `
Flags of every plugin command:
  --tab TAB, --tab-id N, --match-url GLOB	the tab
  --json OBJECT	arguments as JSON
  --stdin	a JSON object of arguments, or else text for args.stdin
  --timeout MS	how long to try; waiting for an approval does not count (default 60000)
`

// listedPlugin is what help needs of `plugin list`.
type listedPlugin struct {
	Name, Version, Description, Error string
	Enabled                           bool
	Domains                           []string
	Commands                          []listedCommand
}

type listedCommand struct {
	Name, Description string
	Args              []struct {
		Name, Type, Description string
		Required                bool
		Default                 json.RawMessage
	}
}

// pluginHelp describes a plugin, or the command that follows its name.
func pluginHelp(args []string, streams Streams) error {
	home, err := local.HomeFromEnv()
	if err != nil {
		return err
	}
	reply, err := call{op: ops.Find("plugin list"), params: ops.Params{"name": args[0]}, home: home, streams: streams}.send()
	var listed [1]listedPlugin
	if err == nil {
		err = json.Unmarshal(reply.Result, &listed)
	}
	plugin := listed[0]
	if err != nil {
		return fault.From(err)
	}
	if plugin.Error != "" {
		return fault.New(fault.PluginFailed, "%s", plugin.Error)
	}
	if len(args) > 1 && !strings.HasPrefix(args[1], "-") {
		plugin.Commands = slices.DeleteFunc(plugin.Commands, func(c listedCommand) bool { return c.Name != args[1] })
		if len(plugin.Commands) == 0 {
			return usageError("The plugin %s has no command %.64q.", plugin.Name, args[1]).WithNext("abg " + plugin.Name + " --help")
		}
	}
	streams.Out.printText(plugin.help())
	return nil
}

func (p listedPlugin) help() string {
	var text strings.Builder
	out := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintln(out, strings.TrimSpace(p.Name+" "+p.Version+"\n"+p.Description))
	if len(p.Domains) > 0 {
		fmt.Fprintf(out, "It is for tabs at %s.\n", strings.Join(p.Domains, ", "))
	}
	if !p.Enabled {
		fmt.Fprintf(out, "It is disabled; `abg plugin enable %s` switches it on.\n", p.Name)
	}
	for _, command := range p.Commands {
		fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("\nabg %s %s\n  %s", p.Name, command.Name, command.Description), " \n"))
		for _, arg := range command.Args {
			help := arg.Description
			if arg.Default != nil {
				help += fmt.Sprintf(" (default %s)", arg.Default)
			} else if arg.Required {
				help += " (required)"
			}
			value := " " + strings.ToUpper(cmp.Or(arg.Type, "value"))
			if arg.Type == "boolean" {
				value = ""
			}
			fmt.Fprintf(out, "  --%s%s\t%s\n", arg.Name, value, strings.TrimSpace(help))
		}
	}
	if len(p.Commands) > 0 {
		fmt.Fprint(out, pluginFlags)
	}
	_ = out.Flush() // A Builder does not fail.
	return text.String()
}
