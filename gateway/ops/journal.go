package ops

import (
	"regexp"
	"slices"

	"abg/adapters"
)

const (
	keptEntries  = 1000
	maxBodyBytes = 5 << 20
)

func journalOps() []Op {
	const kept = "The newest 1,000 since the tab was shared are kept: `capturedSince` says when that was, and `dropped` how many made way. " +
		"`interruptedAt` says when the capture last broke off, and `interruptedBy` why: `console_flood` or `debugger_detached`."
	limit := Param{Name: "limit", Kind: Int, Min: 1, Max: keptEntries, Keep: KeepValue, Help: "only the newest so many"}
	return []Op{
		{
			Name: "console", Summary: "Show what a page has logged", Class: Read, Tab: Required, Needs: adapters.CanCaptureEvents,
			Notes: "Gives `messages`, oldest first: `level`, `text`, `time` and `source`. Uncaught errors and the browser's own " +
				"complaints are there too. " + kept,
			Params: append([]Param{
				{Name: "level", Kind: List, Enum: []string{"debug", "log", "info", "warn", "warning", "error"}, Keep: KeepValue, Help: "only these levels, separated by commas"},
				limit,
			}, paging()...),
			Main: []string{"messages"}, Example: "abg console t1 --level warn,error",
		},
		{
			Name: "network", Summary: "List a page's requests", Class: Read, Tab: Required, Needs: adapters.CanCaptureEvents, Waits: true,
			Notes: "Gives `requests`, oldest first: `url`, `method`, `status`, `type`, `time`, `durationMs`, `timing`, and `pending` " +
				"or `error`. Credentials in an address read `REDACTED`, and filters see them so. " + kept,
			Params: slices.Concat(requestFilter(), []Param{
				limit, {Name: "waitResponse", Kind: Bool, Keep: KeepValue, Help: "do what `wait-response` does"},
			}, responseParams(), paging()),
			Check: func(p Params) error {
				if p.Bool("waitResponse") {
					return checkResponseWait(p)
				}
				if p.count("body", "since", "maxBytes") > 0 {
					return invalid("--body, --max-bytes and --since need --wait-response.")
				}
				return checkRequestFilter(p)
			},
			Reveals: revealsBody, Main: []string{"requests", "body"}, Example: "abg network t1 --status-min 400",
		},
		{
			Name: "har", Summary: "Save a page's requests as HAR 1.2", Class: Read, Tab: Required, Needs: adapters.CanCaptureEvents, Saves: true,
			Notes: "Gives `path`, `bytes` and `entries`. It has no cookies, request headers or bodies, and of a response's " +
				"headers only those about content, caching and CORS.",
			Params: slices.Concat([]Param{savedAt(), force()}, requestFilter(), []Param{limit}), Check: checkRequestFilter,
			Main: []string{"path"}, Example: "abg har t1 --out bug.har --url '*/api/*'",
		},
		{
			Name: "download", Summary: "List what a tab has downloaded", Class: Read, Tab: Required, Needs: adapters.CanCaptureEvents, Waits: true,
			Notes: "Gives `downloads`: `url`, `filename`, `state`, `bytes`, and the final `path` or an `unavailableReason`. " +
				"It never gives the content, nor another tab's downloads. A launched browser saves to a folder of its own under " +
				"`downloads` in the state folder, which stays when it closes.",
			Params: []Param{{Name: "wait", Kind: Bool, Keep: KeepValue, Help: "until one has ended that no earlier --wait gave, and none is running"}},
			Main:   []string{"downloads"}, Example: "abg download t1 --wait",
		},
		{
			Name: "stream enable", Summary: "Stream a tab's events over a WebSocket", Class: Read, Tab: Required, Needs: adapters.CanCaptureEvents, Local: true,
			Notes: "Gives `url`, with its token, and `tabs`. Each message is one JSON event with `ref`, `time` and a `type`: " +
				"`console`, `network`, `navigation`, `dom`, `ended` when the share does, or `dropped` with the `count` that " +
				"a slow reader missed. Several tabs share one stream.",
			Main: []string{"url"}, Example: "abg stream enable t1",
		},
		{
			Name: "stream status", Summary: "Say whether a stream is on", Class: Read, Local: true,
			Notes: "Gives `enabled`, `tabs` and `readers`.", Example: "abg stream status",
		},
		{
			Name: "stream disable", Summary: "End the stream", Class: Read, Local: true,
			Notes: "Its readers are cut off, and its token is dead.", Example: "abg stream disable",
		},
	}
}

func waitResponseOp() Op {
	return Op{
		Name: "wait-response", Summary: "Wait for a response", Class: Read, Tab: Required, Needs: adapters.CanCaptureEvents, Waits: true,
		Notes: "Gives the request as `network` does, and with `--body` its `body` or a `bodyUnavailableReason`. Only text that " +
			"the page itself may read is given, with secrets and credentials taken out.",
		Params: slices.Concat(requestFilter(), responseParams()), Check: checkResponseWait,
		Reveals: revealsBody, Main: []string{"body"}, Example: "abg wait-response t1 --url '*/api/orders' --body --since 2000",
	}
}

func revealsBody(p Params) adapters.Revealed { return adapters.ResponseBody.If(p.Bool("body")) }

func requestFilter() []Param {
	return []Param{
		{Name: "url", Placeholder: "GLOB", MaxBytes: maxQueryBytes, Keep: KeepPattern, Help: "only where the whole address matches"},
		{Name: "urlRegex", Placeholder: "RE", MaxBytes: maxQueryBytes, Keep: KeepSize, Help: "only where this RE2 expression is found in the address"},
		{Name: "method", Placeholder: "M", MaxBytes: 1 << 10, Keep: KeepValue, Help: "only this method"},
		{Name: "statusMin", Kind: Int, Min: 100, Max: 599, Keep: KeepValue, Help: "the least status"},
		{Name: "statusMax", Kind: Int, Min: 100, Max: 599, Keep: KeepValue, Help: "the greatest status"},
		{
			Name: "type", Kind: List, Placeholder: "T", Keep: KeepValue, Help: "only these types, such as fetch,xhr or document",
			Enum: []string{"document", "stylesheet", "script", "image", "media", "font", "xhr", "fetch", "eventsource", "websocket", "ping", "preflight", "other"},
		},
	}
}

func responseParams() []Param {
	return []Param{
		{Name: "body", Kind: Bool, Keep: KeepValue, Help: "give the response's text"},
		{Name: "maxBytes", Kind: Int, Min: 1, Max: maxBodyBytes, Keep: KeepValue, Help: "cut the body here; by default at 65536"},
		{Name: "since", Kind: Int, Placeholder: "MS", Max: maxCount, Keep: KeepValue, Help: "look back this far, for a reply that beat the command"},
	}
}

func checkRequestFilter(p Params) error {
	if _, err := regexp.Compile(p.String("urlRegex")); err != nil {
		return invalid("--url-regex is not valid: %v.", err)
	}
	if p.Has("statusMax") && p.Int("statusMin") > p.Int("statusMax") {
		return invalid("--status-min is above --status-max.")
	}
	if p.isBlank("url") || p.isBlank("urlRegex") {
		return invalid("The pattern is empty.")
	}
	return nil
}

func checkResponseWait(p Params) error {
	if p.count("url", "urlRegex") != 1 {
		return invalid("Waiting for a response needs either --url or --url-regex.")
	}
	return checkRequestFilter(p)
}
