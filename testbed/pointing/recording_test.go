package pointing_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"

	. "abg/testbed/driver"
)

const stage = `<title>Stage</title><body style="background: red"><button id="play" onclick="
	const audio = new AudioContext(), tone = audio.createOscillator(); tone.connect(audio.destination); tone.start()">Play</button>`

func record(t *testing.T, u *User, ref string, more ...string) video {
	t.Helper()
	out := filepath.Join(TempDir(t), "録画 1.webm")
	Equal(t, u.Allowed(append([]string{"record", "start", ref, "--out", out}, more...)...).OK().At("path"), out)
	return video{t, out}
}

func recordMore(t *testing.T, u *User, ms int) {
	t.Helper()
	from := u.Abg.OK("record", "status").At("durationMs").Int()
	Eventually(t, "more is recorded", func() bool { return u.Abg.OK("record", "status").At("durationMs").Int() >= from+ms })
}

func endReason(t *testing.T, u *User) JSON {
	t.Helper()
	Eventually(t, "the recording has ended", func() bool { return !u.Abg.OK("record", "status").At("recording").Bool() })
	return u.Abg.OK("record", "stop").At("reason")
}

// shows waits for the badge, and for what the browser itself says of capturing.
func shows(t *testing.T, u *User, tab Page, badge string, captured bool) {
	t.Helper()
	u.InPopup(tab, func(popup Page) {
		const state = `chrome.tabs.query({active: true, currentWindow: true}).then(async ([{id}]) =>
			[await chrome.action.getBadgeText({tabId: id}), (await chrome.tabCapture.getCapturedTabs()).some(({status}) => status === "active")])`
		want := JSON{Value: []any{badge, captured}}.String()
		Eventually(t, "the badge and the capture are "+want, func() bool { return popup.Eval(state).String() == want })
	})
}

func TestARecordingHasPictureSoundAndADurationAndCanBeSought(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	tab, ref := u.Shared(stage)
	tab.Click("#play")
	size := tab.Eval("[innerWidth, innerHeight].map((side) => side + side % 2)")
	file := record(t, u, ref)
	shows(t, u, tab, "REC", true)
	u.Abg.Fails("already_recording", "record", "start", ref)
	recordMore(t, u, 1000)
	tab.Navigate(u.Site.Page(`<body style="background: blue">`))
	other := u.Visit(`<body style="background: lime">`)
	shows(t, u, other, "REC", true)
	recordMore(t, u, 4500)
	stopped := u.Abg.OK("record", "stop")
	shows(t, u, tab, ref, false)
	shows(t, u, other, "", false)

	duration := file.plays(5)
	info, err := os.Stat(file.path)
	Check(t, err)
	Equal(t, []any{stopped.At("path").Value, stopped.At("bytes").Value, stopped.At("durationMs").Value, info.Mode().String()},
		[]any{file.path, info.Size(), int(duration*1000 + 0.5), "-rw-------"})
	picture := file.probe("-show_streams", "-select_streams", "v").At("streams", 0)
	Equal(t, []int{picture.At("width").Int(), picture.At("height").Int()}, size)
	colours := file.frames(300, 300)
	Equal(t, []string{colours[0], colours[len(colours)-1]}, []string{"red", "blue"})
	Lacks(t, colours, "green")
	if peak := file.loudness(); peak < 0.3 {
		t.Errorf("the tab's tone peaks at %v", peak)
	}
	Equal(t, file.frames(300, 300, "-sseof", "-1", "-noaccurate_seek"), []string{"blue"})

	// Players can seek without the index by reading all before it, so its id is looked for: where it is announced, and itself.
	Equal(t, strings.Count(ReadFile(t, file.path), "\x1c\x53\xbb\x6b"), 2)
	serve := func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file.path) }
	player := u.Visit(`<video id="film" muted src="` + u.Site.Handler(serve) + `"></video>`)
	WaitUntil(t, player, "film.readyState > 1")
	Equal(t, player.Eval("[Math.round(film.duration * 1000), Math.round(film.seekable.end(0) * 1000)]"), []any{stopped.At("durationMs").Value, stopped.At("durationMs").Value})
	Equal(t, player.Eval("new Promise((resolve) => { film.onseeked = () => resolve(film.currentTime); film.currentTime = 4 })"), 4)

	u.Abg.Fails("not_recording", "record", "stop")
	log := u.Abg.OK("audit", "--lines", "10000")
	Equal(t, log.Where("action", "record start").At(0, "approval"), `{"mode":"asked","outcome":"allowed"}`)
	Contains(t, log.Where("action", "record end"), `"bytes":`+stopped.At("bytes").String(), `"stopped"`)
}

func TestNoRecordingStartsWithoutAllow(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	tab, ref := u.Shared(stage)
	out := WriteFile(t, "earlier.webm", earlierVideo)
	denied := func(args ...string) {
		t.Helper()
		command := u.Abg.Start(args...)
		window := u.Approval(t)
		Contains(t, TextOf(window, "body"), "Record this tab", out)
		Equal(t, window.Eval("document.querySelector('#allow-for-a-while').checkVisibility()"), false)
		Equal(t, window.Eval("chrome.tabCapture.getCapturedTabs()"), "[]")
		AnswerIn(t, window, "#deny")
		command.Result().Fails("approval_denied")
		Equal(t, ReadFile(t, out), earlierVideo)
		Equal(t, u.Abg.OK("record", "status"), `{"recording":false}`)
	}
	start := []string{"record", "start", ref, "--out", out}
	focus := u.Abg.Start("focus", ref, "--selector", "#play")
	u.Answer("#allow-for-a-while")
	focus.Result().OK()
	denied(start...)
	u.Flip(tab, "#ask-before-write", "#allow-eval", "#auto-mode")
	denied(start...)
	steps, err := json.Marshal([][]string{{"focus", ref, "--selector", "#play"}, start})
	Check(t, err)
	denied("batch", WriteFile(t, "steps.json", string(steps)))

	link := filepath.Join(TempDir(t), "link.webm")
	Check(t, os.Symlink(out, link))
	for _, path := range []string{filepath.Join(TempDir(t), "missing", "a.webm"), link, out + ".txt"} {
		u.Abg.Fails("invalid_argument", "record", "start", ref, "--out", path)
	}
	left, _ := os.ReadDir(filepath.Dir(out))
	Equal(t, len(left), 1)

	u.Allowed(start...).OK()
	recordMore(t, u, 500)
	Equal(t, ReadFile(t, out), earlierVideo)
	Equal(t, u.Abg.OK("record", "stop").At("path"), out)
	video{t, out}.plays(0.5)
	left, _ = os.ReadDir(filepath.Dir(out))
	Equal(t, len(left), 1)
}

func TestARecordingEndsWithTheShareOrWhenTheUserSaysSo(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	for reason, end := range map[string]func(tab Page, ref string){
		"revoked":        func(_ Page, ref string) { u.Abg.OK("revoke", ref) },
		"origin_changed": func(tab Page, _ string) { tab.Navigate(NewSite(t).Page(`<body style="background: blue">`)) },
		"stopped_by_user": func(tab Page, _ string) {
			u.InPopup(tab, func(popup Page) {
				WaitFor(t, popup, ".recording:not([hidden])")
				Keep(t, "popup-recording", popup)
				popup.Click(".recording:not([hidden]) button")
			})
		},
	} {
		tab, ref := u.Shared(stage)
		file := record(t, u, ref)
		recordMore(t, u, 600)
		end(tab, ref)
		Equal(t, endReason(t, u), reason)
		shows(t, u, tab, map[string]string{"stopped_by_user": ref}[reason], false)
		file.plays(0.6)
		Equal(t, file.frames(300, 300), []string{"red"})
	}
}

func TestARecordingThatIsCutOffStillPlays(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	tab, ref := u.Shared(stage)
	for _, crash := range []func(){
		u.Abg.Kill, func() { u.Abg.OK("stop") },
		func() {
			u.Browser.(*Chrome).StopWorker(t)
			endReason(t, u)
		},
	} {
		file := record(t, u, ref)
		recordMore(t, u, 1000)
		crash()
		shows(t, u, tab, ref, false)
		file.plays(1)
	}
	file := record(t, u, ref)
	recordMore(t, u, 1000)
	Kill(t, u.Browser.(*Chrome).PID())
	Equal(t, endReason(t, u), "browser_disconnected")
	file.plays(1)
}

func TestTheMicrophoneIsRecordedOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	// The browser's own stand-in for a microphone, which beeps.
	u := NewUser(t, Options{Flags: []string{"--use-fake-device-for-media-stream"}})
	_, ref := u.Shared(stage)
	chrome := u.Browser.(*Chrome)
	setMicrophone := func(setting browser.PermissionSetting) {
		CDP(t, chrome.Session(""), browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: "microphone"}, Setting: setting,
		})
	}
	setMicrophone("denied")
	out := WriteFile(t, "earlier.webm", earlierVideo)
	start := u.Abg.Start("record", "start", ref, "--mic", "--out", out)
	window := u.Approval(t)
	Contains(t, TextOf(window, "#summary"), "microphone")
	WaitFor(t, window, "#allow:enabled")
	Keep(t, "approval-record", window)
	AnswerIn(t, window, "#allow")
	Contains(t, start.Result().Fails("permission_required").At("hint"), "--mic")
	Equal(t, ReadFile(t, out), earlierVideo)

	setMicrophone("granted")
	for flag, heard := range map[string]bool{"--mic": true, "--mic=false": false} {
		file := record(t, u, ref, flag)
		recordMore(t, u, 2000)
		u.Abg.OK("record", "stop")
		Equal(t, file.loudness() > 0.01, heard)
	}
}

func TestARevealedPasswordIsMaskedInARecording(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	form := `<body style="margin: 0; background: blue"><input id="pin" type="password" value="hunter2hunter2" style="font: 80px monospace; background: lime">
		<div id="echo" style="position: absolute; top: 150px; font: 80px monospace; background: red; color: red"></div>`
	tab, ref := u.Shared(form)
	file := record(t, u, ref)
	recordMore(t, u, 300)
	tab.Eval("pin.type = 'text'; requestAnimationFrame(() => echo.textContent = pin.value)")
	file.reaches(100, 200, "grey")
	u.Abg.OK("record", "stop")
	Equal(t, file.frames(100, 200), []string{"blue", "grey"})
	Equal(t, file.frames(100, 45), []string{"grey"})
	Eventually(t, "the mask is gone", func() bool { return Decode(t, tab.Screenshot()).Colour(100, 45) == "#00ff00" })

	file = record(t, u, ref)
	tab.Navigate(u.Site.Page(form))
	recordMore(t, u, 1000)
	u.Abg.OK("record", "stop")
	colours := file.frames(100, 45)
	Equal(t, colours[len(colours)-1], "grey")

	file = record(t, u, ref)
	recordMore(t, u, 300)
	tab.Eval("pin.style.setProperty('filter', 'none', 'important'); pin.style.setProperty('background', 'lime', 'important'); pin.type = 'text'")
	Eventually(t, "the recording has ended", func() bool { return !u.Abg.OK("record", "status").At("recording").Bool() })
	Equal(t, u.Abg.OK("record", "stop").At("reason"), "secret_field")
	Equal(t, file.frames(100, 45), []string{"grey"})
}

func TestAClosedFrameIsGreyInARecording(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	foreign := NewOtherSite(t).Page(`<body style="background: red">`)
	own := u.Site.Page(`<body style="background: lime">`)
	tab, ref := u.Shared(`<style>body { margin: 0; background: blue } iframe { display: block; border: 0; height: 100px }</style>
		<iframe src="` + foreign + `"></iframe><iframe id="mail" sandbox="allow-scripts"></iframe><iframe id="leaving" src="` + own + `"></iframe>`)
	tab.Eval(`new Promise((onload) => Object.assign(mail, {onload, src: ` + Quote(own) + `})).then(() => 0)`)
	file := record(t, u, ref)
	recordMore(t, u, 300)
	tab.Eval(`Promise.all([leaving, document.body.appendChild(document.createElement("iframe"))].map((frame) =>
		new Promise((onload) => Object.assign(frame, {onload, src: ` + Quote(foreign) + `})))).then(() => 0)`)
	file.reaches(250, 215, "grey")
	file.reaches(250, 315, "grey")
	recordMore(t, u, 600)
	Equal(t, u.Abg.OK("record", "stop").At("reason"), "stopped")
	Equal(t, file.frames(250, 15), []string{"grey"})
	Equal(t, file.frames(250, 115), []string{"green"})
	Equal(t, file.frames(250, 215), []string{"green", "grey"})
	Equal(t, file.frames(250, 315), []string{"blue", "grey"})
	Eventually(t, "the user sees the frame again", func() bool { return Decode(t, tab.Screenshot()).Colour(250, 15) == "#ff0000" })
}

func TestARecordingEndsWhenAnOpenFrameGoesToAClosedOrigin(t *testing.T) {
	u := NewPromptedUser(t, Options{})
	tab, ref := u.Shared(`<iframe id="bank" src="` + NewOtherSite(t).Page(`<body style="background: lime">`) + `"></iframe>`)
	popup := u.Popup(t, tab)
	WaitFor(t, popup, ".frame-origin")
	popup.Click(".frame-origin")
	u.AllowPrompt(func() bool { return u.Abg.OK("frames", ref).At("frames", 0, "accessible").Bool() })
	popup.Close()
	file := record(t, u, ref)
	recordMore(t, u, 600)
	tab.Eval(`bank.src = ` + Quote(NewSite(t).Page(`<body style="background: red">`)))
	Equal(t, endReason(t, u), "frame_not_accessible")
	Equal(t, file.frames(100, 100), []string{"green"})
}

func TestALaunchedBrowserRecordsOnlyAfterAllow(t *testing.T) {
	desktop := NewDesktop(t)
	g := NewGateway(t).With(desktop.Env())
	ref := g.OK("launch", NewSite(t).Page(stage), "--timeout", "30000").At("ref").String()
	start := g.Start("record", "start", ref)
	Eventually(t, "the user is asked", func() bool { return len(g.OK("audit").Where("action", "record start").List()) > 0 })
	Equal(t, g.OK("record", "status"), `{"recording":false}`)
	desktop.AllowInWindow(func() bool { return g.OK("record", "status").At("recording").Bool() })
	path := start.Result().OK().At("path").String()
	Contains(t, path, filepath.Join(g.Home, "recordings"))
	Eventually(t, "a second is recorded", func() bool { return g.OK("record", "status").At("durationMs").Int() > 1000 })
	g.OK("record", "stop")
	video{t, path}.plays(1)
}

func TestTheBrowserAsksForTheMicrophoneAfterAllow(t *testing.T) {
	for button, y := range map[string]int{"Allow while visiting the site": 243, "Allow this time": 289} {
		t.Run(button, func(t *testing.T) {
			desktop := NewDesktop(t)
			u := NewUser(t, Options{Desktop: desktop, Flags: []string{"--use-fake-device-for-media-stream"}})
			_, ref := u.Shared(stage)
			start := u.Abg.Start("record", "start", ref, "--mic")
			window := u.Approval(t)
			WaitFor(t, window, "#allow:enabled")
			corner := window.Eval("[screenX, screenY]")
			window.Click("#allow")
			Eventually(t, "the prompt is answered", func() bool {
				desktop.Do("mousemove", strconv.Itoa(corner.At(0).Int()+200), strconv.Itoa(corner.At(1).Int()+y), "sleep", "1", "click", "1")
				return window.Closed()
			})
			if button == "Allow this time" {
				Contains(t, start.Result().Fails("permission_required").At("hint"), "Allow while visiting the site")
				return
			}
			file := video{t, start.Result().OK().At("path").String()}
			recordMore(t, u, 2000)
			u.Abg.OK("record", "stop")
			Equal(t, file.loudness() > 0.01, true)
		})
	}
}

const earlierVideo = "\x1a\x45\xdf\xa3 an earlier recording"
