package automating_test

import (
	"strings"
	"testing"

	. "abg/testbed/driver"
)

const form = `<title>Form</title><input id="name" aria-label="Name"><button id="save" onclick="saved = document.querySelector('#name').value">Save</button>`

func TestArgumentsTakeTheirDeclaredTypes(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	install(t, g, "echo", `{"version":"1.2","description":"Echoes.","commands":[{"name":"args","description":"Give them back.","args":[
		{"name":"code","type":"string","required":true},{"name":"maxCount","type":"number","default":3},{"name":"where","type":"object"}]}]}`,
		`abg.registerCommand("args", (args) => args); abg.registerCommand("context", (_, { plugin, tabId }) => { abg.log("a line"); return { plugin, tabId } })`)
	Equal(t, g.OK("echo", "args", "--code", "007", "--n", "-5", "--id", "12345678901234567890", "--on", "--off=false", "--where", `{"a":1}`, "--text", "a=b, <c>"),
		`{"code":"007","id":"12345678901234567890","maxCount":3,"n":-5,"off":false,"on":true,"text":"a=b, <c>","where":{"a":1}}`)
	Equal(t, g.Piping("\ufeff"+`{"a":1,"b":1,"code":"x"}`).OK("echo", "args", "--stdin", "--json", `{"b":2,"maxCount":2}`, "--max-count", "9"), `{"a":1,"b":2,"code":"x","maxCount":9}`)
	Equal(t, g.Piping("plain words").OK("echo", "args", "--code", "1", "--stdin").At("stdin"), "plain words")
	Equal(t, g.OK("echo", "context"), `{"plugin":{"name":"echo","version":"1.2"}}`)
	Contains(t, ReadFile(t, g.Home, "gateway.log"), "a line", "plugin=echo")
	for cause, args := range map[string][]string{
		"needs --code": {"args"}, "type number": {"args", "--code", "1", "--maxCount", "many"}, "not a flag": {"args", "t1"},
		"--json, line 1": {"args", "--json", "[1]"}, "It has: args, context": {"nope"},
	} {
		Contains(t, g.Fails("invalid_argument", append([]string{"echo"}, args...)...).At("message"), cause)
	}
	for _, value := range []string{"--private", "--private words"} {
		Contains(t, g.Fails("invalid_argument", "echo", "args", "--code", value).At("hint"), "=VALUE")
	}
	Lacks(t, ReadFile(t, g.Home, "audit.jsonl"), "private")
	Contains(t, g.Run("echo", "--help").Stdout, "Echoes.", "abg echo args", "Give them back.", "--code STRING", "(required)", "(default 3)", "abg echo context")
	Lacks(t, g.Run("echo", "args", "--help").Stdout, "abg echo context")
	Equal(t, g.OK("info", "ping").At("message"), "pong")
}

func TestAPluginThatGoesWrongFailsAlone(t *testing.T) {
	t.Parallel()
	g := NewGateway(t)
	install(t, g, "wild", "", `const on = abg.registerCommand
		on("throws", async () => { throw new Error("no luck") })
		on("loops", () => { abg.log("looping"); for (;;) {} })
		on("recurses", function again() { return again() + 1 })
		on("nests", () => { let a = []; a.push(a); return a.flat(Infinity) })
		on("hoards", () => { for (const all = [];;) all.push("x".repeat(1 << 24)) })
		on("hangs", () => new Promise(() => {}))
		on("circles", () => { const a = {}; return a.a = a })
		on("reaches", () => [typeof require, typeof process, typeof fetch, typeof XMLHttpRequest, eval("1\n//# sourceMappingURL=missing.map")])`)
	pid := g.OK("status").At("pid")
	looping := g.Start("wild", "loops", "--timeout", "3000")
	Eventually(t, "it loops", func() bool { return strings.Contains(ReadFile(t, g.Home, "gateway.log"), "looping") })
	Equal(t, g.OK("wild", "reaches"), `["undefined","undefined","undefined","undefined",1]`)
	looping.Result().Fails("timeout")
	for command, cause := range map[string]string{
		"throws": "index.js, line 2, column 36: Error: no luck", "recurses": "calls deep", "nests": "recurs", "hangs": "nothing can settle", "circles": "circular",
	} {
		Contains(t, g.Fails("plugin_failed", "wild", command).At("message"), "The plugin wild failed", cause)
	}
	Contains(t, g.Fails("too_large", "wild", "hoards").At("message"), "512 MiB")
	g.OK("wild", "reaches")
	Equal(t, g.OK("status").At("pid"), pid)
}

func TestAPluginFromGitDrivesATabWithApprovalAndLogsNoValue(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	g := u.Abg
	g.OK("plugin", "install", "--yes", commit(t, writePlugin(t, "former", `{"domains":["`+u.Site.Origin+`/*"]}`, `
		abg.registerCommand("save", async ({ name }, { tab, tabId }) => {
			await tab.fill({ selector: "#name", value: name })
			await tab.click({ selector: "#save" })
			return { tabId, picture: (await tab.screenshot()).dataUrl.slice(0, 22) }
		})
		abg.registerCommand("careless", (_, { tab }) => { tab.click({ selector: "#save" }); return "done" })
		abg.registerCommand("call", ({ action, options }, { tab }) => tab[action](options).catch((error) => error.code))`)))
	tab := u.Visit(form)
	g.Fails("no_matching_tab", "former", "save", "--name", "Nobody")
	ref := u.Share(tab)

	denied := g.Start("former", "careless")
	u.Answer("#deny")
	denied.Result().Fails("approval_denied")
	Equal(t, tab.Eval("typeof saved"), "undefined")

	saving := g.With("ABG_AGENT=helper").Start("former", "save", "--name", "Ada Lovelace")
	Contains(t, u.Answer("#allow"), "helper", "Ada Lovelace")
	Contains(t, u.Answer("#allow"), "Save")
	Equal(t, saving.Result().OK(), `{"picture":"data:image/png;base64,","tabId":`+g.OK("tabs").At(0, "tabId").String()+`}`)
	Equal(t, tab.Eval("saved"), "Ada Lovelace")
	Equal(t, lastRow(g, "plugin run").At("details"), `{"argsBytes":23,"argsKeys":["name"],"binding":"domains","command":"save","plugin":"former"}`)
	Contains(t, lastRow(g, "click"), `"via":"former"`, `"mode":"asked"`, `"agent":"helper"`)
	Lacks(t, ReadFile(t, g.Home, "audit.jsonl"), "Lovelace", "Nobody")

	_, other := u.Shared(form)
	Equal(t, len(g.Fails("ambiguous_tab", "former", "careless").At("candidates").List()), 2)
	for call, want := range map[string]string{
		`"get","options":{"property":"title"}`:                       `{"value":"Form"}`,
		`"get","options":{"property":"title","tab":"` + other + `"}`: "invalid_argument",
		`"screenshot","options":{"out":"picture.png"}`:               "invalid_argument",
		`"upload","options":{"selector":"input"}`:                    "permission_required",
		`"recordStart"`:                          "permission_required",
		`"eval","options":{"script":"return 1"}`: "eval_disabled",
	} {
		Equal(t, g.OK("former", "call", "--tab", ref, "--json", `{"action":`+call+`}`), want)
	}
	g.OK("revoke", ref)
	g.Fails("tab_not_shared", "former", "careless", "--tab", ref)
}

func TestTheWorkflowPlugin(t *testing.T) {
	t.Parallel()
	u := withoutApprovals(t)
	tab, ref := u.Shared(form + `<p>Before</p><script>document.querySelector("#name").value = "old"</script>`)
	u.Abg.Fails("no_matching_tab", "workflow", "read-wait-click", "--selector", "#save")
	u.Abg.Fails("plugin_failed", "workflow", "clear-and-paste", "--tab", ref, "--selector", "#name")
	u.Abg.Fails("masked_text", "workflow", "clear-and-paste", "--tab", ref, "--selector", "#name", "--value", "new ••••••")
	Equal(t, tab.Eval("document.querySelector('#name').value"), "old")
	u.Abg.OK("workflow", "clear-and-paste", "--tab", ref, "--selector", "#name", "--value", "007")
	Contains(t, u.Abg.OK("workflow", "read-wait-click", "--match-url", "*", "--selector", "#save").At("read", "markdown"), "Before")
	Equal(t, tab.Eval("saved"), "007")
}
