package plugins

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"abg/gateway/ops"
	"abg/gateway/textfile"
)

// Arguments merges what `plugin run` was given. Flags win over --json, and that over standard input.
func (p *Plugin) Arguments(params ops.Params) (map[string]any, error) {
	command, args := p.command(params.String("command")), map[string]any{}
	var piped, given map[string]any
	if input := params.String("input"); params.Has("input") && (json.Unmarshal([]byte(input), &piped) != nil || piped == nil) {
		piped = map[string]any{"stdin": input}
	}
	if params.Has("json") {
		if err := textfile.DecodeJSON(params.String("json"), "--json", &given); err != nil {
			return nil, err
		}
	}
	maps.Copy(args, piped)
	maps.Copy(args, given)
	for _, flag := range params.List("arg") {
		key, text, hasValue := strings.Cut(flag, "=")
		arg := command.arg(key)
		if key == "raw" && !slices.ContainsFunc(command.Args, func(arg Arg) bool { return arg.Name == key }) {
			continue // It belongs to every command.
		}
		// Then the next word may be its value, and has been taken for a key, which the audit log would keep.
		if !hasValue && arg.Type != "" && arg.Type != "boolean" {
			return nil, invalid("--%s needs a value.", key).WithHint("Write a value that starts with dashes as --" + key + "=VALUE.")
		}
		if args[arg.Name] = true; hasValue {
			args[arg.Name] = arg.parse(text)
		}
	}
	for _, arg := range command.Args {
		if args[arg.Name] == nil && arg.Default != nil {
			args[arg.Name] = arg.Default
		}
		// --timeout belongs to every command, so a plugin that declares it shares it.
		if arg.Name == "timeout" && (args[arg.Name] == nil && arg.Required || params.Int("timeout") != ops.MaxPluginMs) {
			args[arg.Name] = arg.parse(strconv.Itoa(params.Int("timeout")))
		}
		help := "abg " + p.Name + " " + command.Name + " --help"
		switch value := args[arg.Name]; {
		case value == nil && arg.Required:
			return args, invalid("`%s %s` needs --%s.", p.Name, command.Name, arg.Name).WithNext(help)
		case value != nil && !arg.fits(value):
			return args, invalid("--%s needs a value of the type %s.", arg.Name, arg.Type).WithNext(help)
		}
	}
	return args, nil
}

// arg finds a declared argument by its name, or by that name in kebab-case.
func (c Command) arg(key string) Arg {
	if i := slices.IndexFunc(c.Args, func(arg Arg) bool { return arg.Name == key || ops.Param{Name: arg.Name}.FlagName() == key }); i >= 0 {
		return c.Args[i]
	}
	return Arg{Name: key}
}

// parse leaves text that is not of the type as it is. Without a type, only what reads back the same is converted, so
// that a long id or "1.10" loses nothing.
func (a Arg) parse(text string) any {
	var value any
	switch a.Type {
	case "string":
	case "boolean":
		if truth, err := strconv.ParseBool(text); err == nil {
			return truth
		}
	case "number":
		if number, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "nN") { // Not NaN or Inf.
			return number
		}
	case "object":
		if json.Unmarshal([]byte(text), &value) == nil && value != nil {
			return value
		}
	default:
		_ = json.Unmarshal([]byte(text), &value)
		number, isNumber := value.(float64)
		if text == "true" || text == "false" || isNumber && strconv.FormatFloat(number, 'f', -1, 64) == text {
			return value
		}
	}
	return text
}

func (a Arg) fits(value any) bool {
	kind := "object"
	switch value.(type) {
	case string:
		kind = "string"
	case bool:
		kind = "boolean"
	case float64:
		kind = "number"
	}
	return a.Type == "" || a.Type == kind
}
