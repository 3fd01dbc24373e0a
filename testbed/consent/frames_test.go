package consent_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

const payment = `<title>Payment</title><body style="margin: 0"><input id="holder" aria-label="Holder"><input id="code" autocomplete="cc-csc" value="918273">
<button style="display: block; width: 100%; height: 120px" onclick="parent.postMessage(['paid', holder.value, event.isTrusted], '*')">Pay</button>
<script>onmessage = ({data}) => { console.log(data); parent.postMessage("logged", "*") }</script>`

func checkout(frameURL string) string {
	return `<title>Checkout</title><div id="wrapper" style="width: 300px; margin: 1500px 0 0 80px"><iframe style="display: block" src="` + frameURL + `"></iframe></div>
		<script>log = []; onmessage = event => log.push(event.data)</script>`
}

func TestInputThatLandsInAClosedFrameSaysSo(t *testing.T) {
	t.Parallel()
	u, bank := NewUser(t), NewOtherSite(t)
	tab, ref := u.Shared(checkout(bank.Page(payment)))
	for _, selector := range []string{"#wrapper", "iframe"} {
		click := u.Abg.Start("click", ref, "--selector", selector)
		window := u.Approval(t)
		Contains(t, TextOf(window, "body"), strings.TrimPrefix(bank.Origin, "http://"))
		Keep(t, "approval-frame", window)
		AnswerIn(t, window, "#allow")
		if !HasTrustedInput() {
			Contains(t, click.Result().Fails("frame_not_accessible").At("hint"), "popup")
			Equal(t, tab.Eval("log"), "[]")
			continue
		}
		Contains(t, click.Result().OK().At("warning"), "another origin")
		WaitUntil(t, tab, "log.pop()")
	}
}

func TestAFrameOfAnotherOriginOpensThroughThePopup(t *testing.T) {
	u, bank := NewPromptedUser(t, Options{}), NewOtherSite(t)
	tab, ref := u.Shared(checkout(bank.Page(payment)))
	_, twin := u.Shared(checkout(bank.Page(payment)))
	accessible := func(ref string) bool { return u.Abg.OK("frames", ref).At("frames", 0, "accessible").Bool() }
	Equal(t, accessible(ref), false)
	Contains(t, u.Abg.Fails("frame_not_accessible", "read", ref, "--frame", "@f1").At("hint"), "popup")

	popup := u.Popup(t, tab)
	WaitFor(t, popup, ".frame-origin")
	Keep(t, "popup-frames", popup)
	popup.Click(".frame-origin")
	tab.Eval(`frames[0].postMessage("before the answer", "*")`)
	WaitUntil(t, tab, "log.pop()")
	Lacks(t, u.Abg.OK("console", ref), "before the answer")
	u.AllowPrompt(func() bool { return accessible(ref) })
	popup.Close()
	Equal(t, accessible(twin), false)

	Equal(t, u.Abg.Raw("get", "title", ref, "--frame", "@f1"), "Payment")
	tab.Eval(`frames[0].postMessage("after the answer", "*")`)
	WaitUntil(t, tab, "log.pop()")
	Eventually(t, "the frame's console is open", func() bool { return strings.Contains(u.Abg.Raw("console", ref), "after the answer") })
	outline := u.Abg.Raw("snapshot", ref, "--frame", "@f1", "--compact")
	Contains(t, outline, `button "Pay"`)
	Lacks(t, outline, "918273")
	u.Abg.Fails("secret_field", "get", "value", ref, "#code", "--frame", "@f1")
	u.Allowed("fill", ref, "--frame", "@f1", "--selector", "#holder", "--value", "Tea Ltd").OK()
	click := u.Abg.Start("click", ref, "--frame", "@f1", "--selector", "button")
	Contains(t, u.Answer("#allow"), `"Pay"`, strings.TrimPrefix(bank.Origin, "http://"))
	click.Result().OK()
	WaitUntil(t, tab, "log.length")
	Equal(t, tab.Eval("log"), [][]any{{"paid", "Tea Ltd", HasTrustedInput()}})

	u.InPopup(tab, func(popup Page) {
		popup.Click(".frame-origin:checked")
		Eventually(t, "the permission is given back", func() bool {
			return !strings.Contains(popup.Eval("chrome.permissions.getAll()").String(), "localhost")
		})
	})
	u.Abg.Fails("frame_not_accessible", "read", ref, "--frame", "@f1")
}

func TestTheWindowNamesWhereAFrameReallyIs(t *testing.T) {
	t.Parallel()
	u, bank := NewUser(t), NewOtherSite(t)
	redirect := u.Site.Handler(http.RedirectHandler(bank.Page(payment+`<script>parent.postMessage("ready", "*")</script>`), http.StatusFound).ServeHTTP)
	tab, ref := u.Shared(checkout(redirect))
	WaitUntil(t, tab, "log.pop()")
	click := u.Abg.Start("click", ref, "--selector", "#wrapper")
	Contains(t, u.Answer("#deny"), "this page: "+bank.Origin)
	click.Result().Fails("approval_denied")
}

func TestAClosedFramesDialogIsShownToTheUserAlone(t *testing.T) {
	t.Parallel()
	u, bank := NewUser(t), NewSite(t)
	tab, ref := u.Shared(`<iframe srcdoc="<script>onmessage = () => confirm('Own words')</script>"></iframe>
		<iframe src="` + bank.Page(`<script>onmessage = () => confirm("Pay 100?")</script>`) + `"></iframe>`)
	for i, want := range []struct{ agent, user string }{{"Own words", "Own words"}, {"", "Pay 100?"}} {
		tab.Eval("setTimeout(() => frames[" + strconv.Itoa(i) + "].postMessage(0, '*'))")
		if u.Firefox() != nil && want.agent == "" {
			// Firefox tells of no dialog, and the extension has no hooks in a closed frame.
			u.Firefox().AwaitDialog(t)
			Lacks(t, u.Abg.OK("dialog", ref), "Pay")
			u.Firefox().AcceptDialog(t)
			continue
		}
		Eventually(t, "the dialog is open", func() bool { return u.Abg.OK("dialog", ref).At("pending").Bool() })
		Equal(t, u.Abg.OK("dialog", ref).At("message"), want.agent)
		if u.Firefox() != nil {
			u.Abg.Fails("unsupported_on_firefox", "dialog", ref, "--dismiss")
			u.Firefox().AcceptDialog(t)
			Eventually(t, "the dialog is over", func() bool { return !u.Abg.OK("dialog", ref).At("pending").Bool() })
			continue
		}
		dismiss := u.Abg.Start("batch", batchOf(t, []string{"dialog", ref, "--dismiss"}))
		window := u.Answer("#allow")
		Contains(t, window, want.user)
		Equal(t, strings.Contains(window, bank.Origin), want.agent == "")
		Lacks(t, dismiss.Result().OK(), "Pay")
	}
}
