package plugins

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"abg/adapters/fault"
	"abg/gateway/internal/glob"
	"abg/gateway/ops"
	"abg/gateway/plugins/engine"
	"abg/gateway/textfile"
)

const (
	maxManifestBytes = 256 << 10
	maxScriptBytes   = 8 << 20
)

// Manifest is plugin.json. Keys that it does not know are left alone, since other hosts may use them.
type Manifest struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Author is a name, or an object as in package.json.
	Author      any       `json:"author,omitempty"`
	Description string    `json:"description,omitempty"`
	Domains     []string  `json:"domains,omitempty"`
	Transforms  []string  `json:"transforms"`
	Commands    []Command `json:"commands"`
}

// Command describes a command, for help and for its arguments' types.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Args        []Arg  `json:"args,omitempty"`
}

// Arg describes an argument.
type Arg struct {
	Name        string `json:"name"`
	Type        string `json:"type,omitempty"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
	Default     any    `json:"default,omitempty"`
}

// Covers reports whether an address is one of the plugin's domains.
func (m Manifest) Covers(url string) bool {
	return slices.ContainsFunc(m.Domains, func(pattern string) bool { return glob.Match(asBrowsersSpell(pattern), url) })
}

// asBrowsersSpell puts a glob's scheme and host in lower case. A bare origin, which is no page's whole URL, means its pages.
func asBrowsersSpell(pattern string) string {
	scheme, rest, found := strings.Cut(strings.TrimSpace(pattern), "://")
	host, path, hasPath := strings.Cut(rest, "/")
	switch {
	case !found || !hasPath && strings.HasSuffix(host, "*"):
		return strings.TrimSpace(pattern)
	case !hasPath:
		path = "*"
	}
	return strings.ToLower(scheme+"://"+host) + "/" + path
}

func (m Manifest) command(name string) Command {
	if i := slices.IndexFunc(m.Commands, func(c Command) bool { return c.Name == name }); i >= 0 {
		return m.Commands[i]
	}
	return Command{Name: name}
}

// readFolder reads a plugin and runs none of it. shown is the folder in messages. The name is set even on failure.
func readFolder(folder fs.FS, shown, folderName string) (manifest Manifest, script engine.Script, err error) {
	defer func() { manifest.Name = cmp.Or(manifest.Name, folderName) }()
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return manifest, script, broken("The folder %s cannot be read.", shown)
	}
	read := func(name string, limit int) (path, text string, err error) {
		// Where the plugin was written, letter case may not have mattered.
		i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
		if i < 0 {
			return "", "", nil
		}
		if path = shown + string(filepath.Separator) + entries[i].Name(); !entries[i].Type().IsRegular() {
			return path, "", broken("%s is a link or a folder, not a file.", path)
		}
		file, err := folder.Open(entries[i].Name())
		if err != nil {
			return path, "", broken("%s cannot be read: %v.", path, err)
		}
		defer file.Close()
		text, err = textfile.Read(file, path, limit)
		return path, text, err
	}
	path, text, err := read("plugin.json", maxManifestBytes)
	if err == nil && path != "" {
		err = textfile.DecodeJSON(text, path, &manifest)
	}
	if err == nil {
		err = manifest.check(cmp.Or(path, shown), folderName)
	}
	if err == nil {
		script = engine.Script{Name: cmp.Or(manifest.Name, folderName), Version: manifest.Version}
		script.Path, script.Source, err = read("index.js", maxScriptBytes)
	}
	if err == nil && script.Path == "" {
		err = broken("%s has no index.js.", shown)
	} else if err == nil && strings.TrimSpace(script.Source) == "" {
		err = broken("%s is empty.", script.Path)
	}
	if err != nil && fault.From(err).Code == fault.InvalidArgument {
		err = broken("%s", fault.From(err).Message)
	}
	return manifest, script, err
}

func (m Manifest) check(path, folderName string) error {
	if err := ops.CheckPluginName(cmp.Or(m.Name, folderName)); err != nil {
		return broken("%s, name: %s", path, fault.From(err).Message).WithHint(fault.From(err).Hint + " It is `name` in plugin.json.")
	}
	for i, domain := range m.Domains {
		if domain = asBrowsersSpell(domain); !strings.HasPrefix(domain, "http") && !strings.HasPrefix(domain, "*") {
			return broken("%s, domains[%d]: %.80q matches no address. It is a glob over the whole URL, such as https://example.com/*.", path, i, domain)
		}
	}
	for i, command := range m.Commands {
		if command.Name == "" {
			return broken("%s, commands[%d]: it has no name.", path, i)
		}
		for j := range command.Args {
			arg, place := &command.Args[j], fmt.Sprintf("%s, commands[%d].args[%d]", path, i, j)
			switch arg.Type = strings.ToLower(arg.Type); {
			case arg.Name == "":
				return broken("%s: it has no name.", place)
			case !slices.Contains([]string{"", "string", "boolean", "number", "object"}, arg.Type):
				return broken("%s: the type %.40q is not one of string, boolean, number and object.", place, arg.Type)
			case arg.Default != nil && !arg.fits(arg.Default):
				return broken("%s: the default is not of the type %s.", place, arg.Type)
			}
		}
	}
	return nil
}

func broken(format string, args ...any) *fault.Error {
	return fault.New(fault.PluginFailed, format, args...)
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidArgument, format, args...)
}
