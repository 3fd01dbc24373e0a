package automating_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

const (
	password = `c0rrect "horse"`
	login    = `<form onsubmit="sent = [...new FormData(this).values()].join('|'); return false"><input name="user" aria-label="User">
		<input name="password" type="password" aria-label="Password"><p><button>Sign in</button></form>`
)

func record(t *testing.T, g *Gateway, ref string) (path string, recording *Command) {
	path = filepath.Join(TempDir(t), "my flow 日本.json")
	recording = g.Start("record", ref, "--out", path)
	Eventually(t, "it records", func() bool { return lastRow(g, "record flow").At("outcome").String() == "pending" })
	return path, recording
}

func interrupt(t *testing.T, recording *Command) JSON {
	Check(t, recording.Process.Signal(os.Interrupt))
	return recording.Result().OK()
}

func TestARecordedLoginReplaysAfterAReloadAndHoldsNoPassword(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	g := u.Abg
	tab, ref := u.Shared(login)
	refOf := func(name string) string {
		return g.OK("snapshot", ref).At("elements").Where("name", name).At(0, "ref").String()
	}
	field, button := refOf("Password"), refOf("Sign in")
	path, recording := record(t, g, ref)
	u.Allowed("find", "label", ref, "User", "fill", "--value", "{{secret.PASSWORD}}").OK()
	u.Allowed("fill", ref, "--ref", field, "--value", password).OK()
	g.Fails("element_not_found", "click", ref, "--selector", "#missing", "--timeout", "100")
	u.Allowed("click", ref, "--ref", button).OK()
	Contains(t, interrupt(t, recording), `"steps":3`, `"secrets":["PASSWORD"]`)
	Lacks(t, ReadFile(t, path), "c0rrect", "@e", "missing")
	Contains(t, ReadFile(t, path), `"version": 1`, `"value": "{{secret.PASSWORD}}"`)

	tab.Navigate(tab.Eval("location.href").String())
	knowing := g.With("ABG_SECRET_PASSWORD=" + password)
	Contains(t, g.Fails("invalid_argument", "replay", path).At("hint"), "ABG_SECRET_PASSWORD")
	rehearsed := knowing.OK("replay", path, "--dry-run", "--var", "text1=Grace")
	Equal(t, rehearsed.At("steps", 2, "op"), "click")
	Lacks(t, rehearsed, "c0rrect", "Grace")
	denied := knowing.Start("replay", path, ref)
	u.Answer("#deny")
	denied.Result().Fails("approval_denied")
	Equal(t, tab.Eval("document.forms[0].user.value"), "")

	replaying := knowing.Start("replay", path)
	asked := u.Answer("#allow")
	Contains(t, asked, "User", "Password", "Sign in")
	Lacks(t, asked, "c0rrect")
	Equal(t, len(replaying.Result().OK().At("results").List()), 3)
	Equal(t, tab.Eval("sent"), "{{secret.PASSWORD}}|"+password)
	Equal(t, lastRow(g, "click").At("approval", "mode"), "batch")
	Lacks(t, ReadFile(t, g.Home, "audit.jsonl"), "c0rrect")
}

func TestNoWayIntoASecretFieldIsRecorded(t *testing.T) {
	t.Parallel()
	u := withoutApprovals(t)
	g := u.Abg
	tab, ref := u.Shared(login + `<a href="` + NewOtherSite(t).Page("Away") + `">Leave</a>`)
	path, recording := record(t, g, ref)
	for _, args := range [][]string{
		{"fill", ref, "--selector", "[name=user]", "--value", "plain, then typed-secret"},
		{"focus", ref, "--selector", "[name=password]"},
		{"type", ref, "typed-secret"},
		{"keyboard", "inserttext", ref, "inserted-secret"},
		{"key", ref, "§"},
		{"exec-command", ref, "--command", "insertText", "--value", "executed-secret"},
		{"paste", ref, "--selector", "[name=password]", "--value", "pasted-secret"},
		{"clipboard-write", ref, "--mime", "text/plain", "--value", "copied-secret"},
		{"paste-rich", ref},
		{"clipboard-write", ref, "--mime", "text/plain", "--value", "unpasted-secret"},
		{"navigate", ref, tab.Eval("location.href").String() + "#q=typed%2Dsecret"},
		{"navigate", ref, tab.Eval("location.href").String() + "#access_token=token-secret"},
	} {
		g.OK(args...)
	}
	Contains(t, tab.Eval("document.forms[0].password.value"), "typed-secret", "§", "copied-secret")
	g.OK("click", ref, "--selector", "a")
	Contains(t, recording.Result().OK(), `"ended":"origin_changed"`, `"steps":13`)
	Lacks(t, ReadFile(t, path), "-secret", "%2Dsecret", "§")
	Contains(t, ReadFile(t, path), "plain, then {{secret.PASSWORD}}")
}

func TestAReplayChecksEverythingFirstAndNamesTheStepThatFails(t *testing.T) {
	t.Parallel()
	u := withoutApprovals(t)
	g := u.Abg
	tab, ref := u.Shared(login)
	flow := func(second string) string {
		text := "\ufeff" + `{"version": 1, "variables": {"user": "ada"}, "steps": [
			{"op": "fill", "selector": "[name=user]", "value": "{{var.user}}"},
			` + second + `]}`
		return WriteFile(t, "flow.json", strings.ReplaceAll(text, "\n", "\r\n"))
	}
	for step, cause := range map[string]string{
		`{"op": "click",}`:                                "flow.json, line 3, column 19",
		`{"op": "stop"}`:                                  `flow.json, step 2: "stop" is not a command on a tab`,
		`{"op": "click"}`:                                 "step 2: `click` needs --selector",
		`{"op": "click", "selecter": "a"}`:                "selecter",
		`{"op": "reload", "tab": "t9"}`:                   "one tab",
		`{"op": "type", "text": "{{var.other}}"}`:         "needs the variable other",
		`{"op": "navigate", "url": "{{secret.A}}"}`:       "A secret cannot stand",
		`{"op": "type", "text": "{{Secret.A}}"}`:          "Write {{var.NAME}}",
		`{"op": "har", "out": "a.har", "force": true}`:    "cannot have",
		`{"op": "har", "out": "main.go"}`:                 "must end in .har",
		`{"op": "key", "key": "{{secret.A}}"}`:            "step 2: The secret is not",
		`{"op": "screenshot", "out": "../elsewhere.png"}`: "inside the current folder",
	} {
		failure := g.With("ABG_SECRET_A="+password).Fails("invalid_argument", "replay", flow(step), ref)
		Contains(t, failure.At("message"), cause)
		Lacks(t, failure, "c0rrect")
	}
	Contains(t, g.Fails("invalid_argument", "replay", WriteFile(t, "new.json", `{"version":2}`), ref).At("message"), "version 2")
	g.Fails("invalid_argument", "replay", flow(`{"op": "reload"}`), ref, "--var", "usr=x")
	g.Fails("too_large", "replay", flow(strings.Repeat(`{"op": "reload"},`, 200)+`{"op": "reload"}`), ref)
	Equal(t, tab.Eval("document.forms[0].user.value"), "")

	failure := g.Fails("element_not_found", "replay", flow(`{"op": "click", "selector": "#missing", "timeout": 100}`), "--match-url", "*", "--var", "user=a=b, {{var.user}}")
	Equal(t, failure.At("step"), 2)
	Equal(t, len(failure.At("results").List()), 1)
	Equal(t, tab.Eval("document.forms[0].user.value"), "a=b, {{var.user}}")

	const earlier = `{"version":1,"steps":[{"op":"reload"}]}`
	kept := WriteFile(t, "kept.json", earlier)
	recording := g.Start("record", "flow", ref, "--out", kept)
	Eventually(t, "it records", func() bool { return lastRow(g, "record flow").At("outcome").String() == "pending" })
	Equal(t, interrupt(t, recording).At("steps"), 0)
	Equal(t, ReadFile(t, kept), earlier)
}

func TestWhatCannotOutliveThePageIsAskedForOrRefused(t *testing.T) {
	t.Parallel()
	u := withoutApprovals(t)
	g := u.Abg
	tab, ref := u.Shared(`<input type="file"><iframe srcdoc="<button onclick='top.clicks = (top.clicks ?? 0) + 1'>Inner</button>"></iframe>`)
	frame := g.OK("frames", ref).At("frames", 0, "ref").String()
	inner := g.OK("snapshot", ref).At("elements").Where("name", "Inner").At(0, "ref").String()
	path, recording := record(t, g, ref)
	g.OK("upload", ref, "--selector", "input", "--file", WriteFile(t, "first.txt", "one"))
	g.OK("click", ref, "--selector", "button", "--frame", frame)
	Equal(t, interrupt(t, recording).At("variables"), `["file1","frame_f1"]`)
	g.OK("replay", path, "--var", "file1="+WriteFile(t, "second.txt", "two"), "--var", "frame_f1="+frame)
	Equal(t, tab.Eval("[document.querySelector('input').files[0].name, clicks]"), `["second.txt",2]`)

	stopping := WriteFile(t, "stop.json", `{"version":1,"steps":[{"op":"record stop"}]}`)
	Equal(t, g.Fails("not_recording", "replay", stopping, ref).At("step"), 1)

	path, recording = record(t, g, ref)
	g.OK("click", ref, "--ref", inner)
	Contains(t, interrupt(t, recording).At("warning"), "unrecorded")
	Contains(t, g.Fails("invalid_argument", "replay", path).At("message"), "step 1: It could not be recorded")
}

func TestASecretIsMaskedForAFieldThatIsStillToComeAndOnlyForASecretOne(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	tab, ref := u.Shared(`<button onclick="this.outerHTML = '<input id=secret type=password><input id=plain>'">Next</button>`)
	path := WriteFile(t, "flow.json", `{"version":1,"steps":[{"op":"click","selector":"button"},{"op":"fill","selector":"#secret","value":"{{secret.A}}"},
		{"op":"fill","selector":"#plain","value":"{{secret.B}}"},{"op":"get","property":"value","selector":"#plain"}]}`)
	replaying := u.Abg.With("ABG_SECRET_A=first-hidden", "ABG_SECRET_B=second-hidden").Start("replay", path, ref)
	Lacks(t, u.Answer("#allow"), "-hidden")
	Contains(t, u.Answer("#allow"), "second-hidden")
	Equal(t, replaying.Result().OK().At("results", 3, "value"), "{{secret.B}}")
	Equal(t, tab.Eval("[secret.value, plain.value]"), `["first-hidden","second-hidden"]`)
}

func TestAStepByPositionActsOnlyOnTheElementThatWasRecorded(t *testing.T) {
	t.Parallel()
	u := withoutApprovals(t)
	g := u.Abg
	tab, ref := u.Shared(`<ul id=list></ul><script>show = (...names) => list.innerHTML = names.map((name) =>
		"<li><span>" + name + "</span> <button onclick='this.parentNode.remove()'>Delete</button>").join(""); show("Draft", "Contract")</script>`)
	path, recording := record(t, g, ref)
	g.OK("find", "first", ref, "button", "click")
	interrupt(t, recording)
	Lacks(t, ReadFile(t, path), "Draft")

	g.Fails("target_changed", "replay", path, "--timeout", "500")
	Equal(t, tab.Eval("list.innerText"), "Contract Delete")
	tab.Eval(`show(); setTimeout(() => show("Draft", "Invoice"), 300)`)
	g.OK("replay", path)
	Equal(t, tab.Eval("list.innerText"), "Invoice Delete")
}

func TestAFlowOrABatchKeepsNoTokenAndWritesNoMask(t *testing.T) {
	t.Parallel()
	const token = "ghp_q7Zr2LmX9vKd4TbW8nYc3HsJ6pFg1RaE"
	u := withoutApprovals(t)
	g := u.Abg
	tab, ref := u.Shared(`<textarea id=notes></textarea><input id=pin type=password><input id=shown><input id=plain>`)
	path, recording := record(t, g, ref)
	g.OK("fill", ref, "--selector", "#notes", "--value", "Deploy with "+token)
	g.OK("fill", ref, "--selector", "#shown", "--value", "7391")
	g.OK("get", "value", ref, "#shown")
	g.OK("fill", ref, "--selector", "#pin", "--value", "7391")
	masked, address := g.OK("get", "value", ref, "#notes").At("value").String(), u.Site.Origin+"/?token=REDACTED"
	g.Fails("masked_text", "fill", ref, "--selector", "#notes", "--value", masked)
	g.Fails("masked_text", "navigate", ref, address)
	Equal(t, interrupt(t, recording).At("secrets"), `["TOKEN","PIN"]`)
	Lacks(t, ReadFile(t, path), "ghp_", "7391", "••••••", "REDACTED")

	g.OK("reload", ref)
	knowing := g.With("ABG_SECRET_PIN=2846")
	Equal(t, knowing.OK("replay", path, "--secret", "TOKEN=another").At("results", 2, "value"), "{{secret.PIN}}")
	knowing.Fails("masked_text", "replay", path, "--secret", "TOKEN=••••••")
	varied := WriteFile(t, "flow.json", `{"version":1,"variables":{"id":12345678901234567890,"price":1.10,"n":2.0},"steps":[
		{"op":"fill","selector":"#plain","value":"{{var.id}} {{var.price}} {{var.n}}"}]}`)
	g.OK("replay", varied, ref)
	g.Fails("masked_text", "replay", varied, ref, "--var", "id="+masked)
	for step, code := range map[string]string{
		`["navigate","` + ref + `","` + address + `"]`:                            "masked_text",
		`["fill","` + ref + `","--selector","#notes","--value","` + masked + `"]`: "masked_text",
		`["fill","` + ref + `","--selector","#notes","--value",null]`:             "invalid_argument",
	} {
		g.Piping(`[["clear","`+ref+`","--selector","#plain"],`+step+`]`).Fails(code, "batch", "--stdin")
	}
	Equal(t, tab.Eval("[notes.value, plain.value]"), `["Deploy with another","12345678901234567890 1.10 2"]`)
}
