package automating_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func saying(word string) string { return `abg.registerCommand("say", () => "` + word + `")` }

func TestAPluginIsInstalledUpdatedSwitchedAndRemoved(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	dir := writePlugin(t, "my notes 日本", `{"name":"notes"}`, saying("one"))
	installed := g.OK("plugin", "install", commit(t, dir), "--yes")
	Equal(t, installed.At("kind"), "user")
	Equal(t, g.OK("notes", "say"), "one")
	Contains(t, g.Fails("invalid_argument", "plugin", "install", dir, "--yes").At("message"), "already installed")

	write(t, dir, "index.js", "abg.registerCommand(")
	commit(t, dir)
	Contains(t, g.Fails("plugin_failed", "plugin", "update").At("message"), "index.js, line 1", "stays as it was")
	g.OK("stop")
	Equal(t, g.OK("notes", "say"), "one")
	write(t, dir, "index.js", saying("two"))
	commit(t, dir)
	Lacks(t, g.OK("plugin", "update", "notes").At("plugins", 0, "commit"), installed.At("commit").String())
	Equal(t, g.OK("Notes", "say"), "two")

	g.OK("plugin", "disable", "notes")
	g.OK("stop")
	g.Fails("plugin_disabled", "notes", "say")
	Contains(t, ReadFile(t, g.Home, "plugin-state.json"), `"v": 1`, `"disabled": true`)
	g.OK("plugin", "enable", "notes")
	Equal(t, g.OK("notes", "say"), "two")

	g.Fails("invalid_argument", "plugin", "uninstall", "info")
	g.Fails("invalid_argument", "plugin", "update", "info")
	g.Fails("plugin_not_found", "plugin", "uninstall", "../plugins")
	g.OK("plugin", "uninstall", "notes")
	Equal(t, g.OK("plugin", "list", "--local-only"), "[]")
	Contains(t, g.Fails("invalid_argument", "notes", "say").At("message"), "unknown command")
	Contains(t, g.Fails("invalid_argument", "clik", "t1", "x").At("message"), "click")
	Equal(t, g.OK("plugin", "list").Where("error", "").Where("kind", "bundled").At(6, "loaded"), true)
	Equal(t, lastRow(g, "plugin uninstall").At("details", "name"), "notes")
}

func TestAFailedReloadKeepsTheOldVersion(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	dir := writePlugin(t, "draft", "", saying("old"))
	g.OK("plugin", "install", dir, "--link", "--yes")
	for script, cause := range map[string]string{
		saying("new") + "\nlet = = 1":         "index.js, line 2",
		saying("new") + "\n\nmissing()":       "index.js, line 3",
		saying("new") + "\nwhile (true) {}":   "ran for more than",
		saying("new") + "\n// caf\xe9 latin1": "not UTF-8",
	} {
		write(t, dir, "index.js", script)
		Contains(t, g.Fails("plugin_failed", "plugin", "reload", "draft").At("message"), cause)
		Equal(t, g.OK("draft", "say"), "old")
	}
	write(t, dir, "index.js", "\ufeff"+saying("new")+"\r\n")
	write(t, dir, "Plugin.JSON", "\ufeff{\r\n\"version\": \"2\"\r\n}\r\n")
	Equal(t, g.OK("plugin", "reload").At("plugins", 0, "version"), "2")
	Equal(t, g.OK("draft", "say"), "new")
	g.OK("plugin", "uninstall", "draft")
	Contains(t, ReadFile(t, dir, "index.js"), "new")
}

func TestAFailedInstallNamesItsCauseAndLeavesNothing(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	for manifest, cause := range map[string]string{
		`{"name":"click"}`:              "is a command of abg",
		`{"name":"Help"}`:               "is a command of abg",
		`{"name":"../out"}`:             "cannot be a plugin's name",
		"{\n\"name\":\"a\",\n}":         "plugin.json, line 3, column 1",
		"{\n\"domains\":\"https://*\"}": "line 2, column 21: found string in place of an array for domains",
		`{"domains":["example.com"]}`:   "domains[0]",
		`{"commands":[{"name":"a","args":[{"name":"b","type":"text"}]}]}`: "commands[0].args[0]",
	} {
		Contains(t, g.Fails("plugin_failed", "plugin", "install", writePlugin(t, "p", manifest, saying("x")), "--yes").At("message"), cause)
	}
	good := writePlugin(t, "good", "", saying("x"))
	Contains(t, g.Fails("invalid_argument", "plugin", "install", good).At("message"), "--yes")
	g.Fails("invalid_argument", "plugin", "install", writePlugin(t, "redaction", "", saying("x")), "--yes")
	g.Fails("plugin_failed", "plugin", "install", commit(t, writePlugin(t, "thrower", "", "throw 1")), "--yes")
	Contains(t, g.Fails("plugin_failed", "plugin", "install", "file://"+good, "--yes").At("message"), "git could not")
	Contains(t, g.Fails("plugin_failed", "plugin", "install", TempDir(t), "--yes").At("message"), "no index.js")
	g.Fails("too_large", "plugin", "install", writePlugin(t, "big", "", strings.Repeat(" ", 9<<20)), "--yes")
	for _, source := range []string{"--version", "-a/b", "ssh://-v/repo", "-v@localhost:repo", "ext::true", "https://ada:t0ken@localhost/repo"} {
		Lacks(t, g.Fails("invalid_argument", "plugin", "install", "--yes", "--", source), "t0ken")
	}
	left, err := filepath.Glob(filepath.Join(g.Home, "plugin*"))
	Check(t, err)
	Equal(t, len(left), 0)
	Lacks(t, ReadFile(t, g.Home, "audit.jsonl"), "t0ken")
}

func TestAStateOfAnotherVersionRunsNoPluginAndIsKept(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	Check(t, os.MkdirAll(g.Home, 0o700))
	write(t, g.Home, "plugin-state.json", `{"v":2}`)
	Contains(t, g.Fails("plugin_failed", "info", "ping").At("message"), "version 2")
	g.Fails("plugin_failed", "plugin", "disable", "info")
	Equal(t, ReadFile(t, g.Home, "plugin-state.json"), `{"v":2}`)
	g.OK("tabs")
}

func TestANewPluginRunsAndTheDeclarationsCheckIt(t *testing.T) {
	g := NewGateway(t)
	t.Chdir(TempDir(t))
	dir := g.OK("plugin", "new", "greeter").At("path").String()
	g.Fails("invalid_argument", "plugin", "new", "greeter")
	g.Fails("invalid_argument", "plugin", "new", "../greeter")
	g.OK("plugin", "install", "./greeter", "--link", "--yes")
	Equal(t, g.OK("greeter", "hello").At("greeting"), "Hello, world")
	Equal(t, g.Raw("plugin", "types")+"\n", ReadFile(t, dir, "abg.d.ts"))

	scripts, err := filepath.Glob(filepath.Join(Root(), "gateway/plugins/bundled/*/index.js"))
	Check(t, err)
	write(t, dir, "wrong.js", `abg.registerCommand("a", (_, { tab }) => tab.click({ button: "top" }))`)
	tsc := exec.Command(filepath.Join(Root(), "extensions/node_modules/.bin/tsc"),
		append([]string{"--noEmit", "--strict", "--allowJs", "--checkJs", "--lib", "es2022", "--target", "es2022", "greeter/index.js", "greeter/wrong.js"}, scripts...)...)
	output, _ := tsc.CombinedOutput()
	Contains(t, string(output), "wrong.js", `"top"`)
	Lacks(t, string(output), "index.js", "abg.d.ts(")
}

func TestAFolderWithALinksNameIsLeftAlone(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	g.OK("plugin", "install", writePlugin(t, "twin", "", `abg.registerCommand("who", () => "linked")`), "--link", "--yes")
	byHand := filepath.Join(g.Home, "plugins", "twin")
	Check(t, os.Rename(writePlugin(t, "twin", "", `abg.registerCommand("who", () => "by hand")`), byHand))
	Contains(t, g.OK("plugin", "list", "--local-only").Where("kind", "user").At(0, "error"), "has the name of the linked plugin")
	g.OK("plugin", "update")
	Equal(t, g.OK("twin", "who"), "linked")
	g.OK("plugin", "uninstall", "twin")
	Equal(t, g.OK("twin", "who"), "by hand")

	install(t, g, "notes", `{"name":"notes"}`, "0")
	backup := filepath.Join(g.Home, "plugins", "a-backup")
	Check(t, os.CopyFS(backup, os.DirFS(filepath.Join(g.Home, "plugins", "notes"))))
	g.OK("plugin", "uninstall", "notes")
	Equal(t, g.OK("plugin", "list", "notes").At(0, "path"), backup)
}

func TestUpdatingAndUninstallingKeepWhatTheUserWrote(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	install(t, g, "notes", "", saying("installed"))
	folder := filepath.Join(g.Home, "plugins", "notes")
	write(t, folder, "index.js", saying("edited"))
	Contains(t, ReadFile(t, g.OK("plugin", "update").At("plugins", 0, "keptAt").String(), "index.js"), "edited")
	Equal(t, g.OK("notes", "say"), "installed")
	Equal(t, g.OK("plugin", "uninstall", "notes"), `{"name":"notes","ok":true}`)

	Check(t, os.Rename(writePlugin(t, "notes", "", saying("by hand")), folder))
	Contains(t, ReadFile(t, g.OK("plugin", "uninstall", "notes").At("keptAt").String(), "index.js"), "by hand")
	Equal(t, g.OK("plugin", "list", "--local-only"), "[]")
}
