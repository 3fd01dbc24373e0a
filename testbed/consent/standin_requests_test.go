package consent_test

import . "abg/testbed/driver"

// These are a stand-in's requests as the browser under test takes them: relayed CDP in Chrome, named methods in Firefox.

func cdp(method string, params object) object { return object{"method": method, "params": params} }

func clicking(ticket string, x, y any, button string, times int) object {
	var commands, steps []any
	for range times {
		commands = append(commands, cdp("Input.dispatchMouseEvent", object{"type": "mouseMoved", "x": x, "y": y}))
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			commands = append(commands, cdp("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": y, "button": button, "clickCount": 1}))
		}
		steps = append(steps, object{"action": "move", "x": x, "y": y, "button": "", "clicks": 0, "modifiers": 0})
		for _, action := range []string{"press", "release"} {
			steps = append(steps, object{"action": action, "x": x, "y": y, "button": button, "clicks": 1, "modifiers": 0})
		}
	}
	if Kind() == "firefox" {
		return object{"method": "pointer", "ticket": ticket, "params": steps}
	}
	return object{"method": "cdp.input", "ticket": ticket, "params": commands}
}

func typing(ticket, text string) object {
	if Kind() == "firefox" {
		step := object{"action": "insert", "key": "", "code": "", "keyCode": 0, "text": text, "modifiers": 0}
		return object{"method": "keyboard", "ticket": ticket, "params": []any{step}}
	}
	return object{"method": "cdp.input", "ticket": ticket, "params": []any{cdp("Input.insertText", object{"text": text})}}
}

func evaluating(ticket, code string) object {
	if Kind() == "firefox" {
		return object{"method": "evaluate", "ticket": ticket, "params": code}
	}
	return object{"method": "cdp.evaluate", "ticket": ticket, "params": cdp("Runtime.evaluate", object{"expression": code})}
}

func capturing(tabID string) object {
	if Kind() == "firefox" {
		shot := object{"format": "png", "scale": 1, "region": object{"x": 0, "y": 0, "width": 100, "height": 100}}
		return object{"method": "capture", "share": "", "tabId": tabID, "params": shot}
	}
	return object{"method": "cdp.capture", "share": "", "tabId": tabID, "params": cdp("Page.captureScreenshot", object{})}
}
