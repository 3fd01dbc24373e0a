package consent_test

import . "abg/testbed/driver"

// These are a stand-in's requests, as the browser under test takes them.

func cdp(method string, params object) object { return object{"method": method, "params": params} }

func performing(op string, params object) object {
	params["timeout"] = 5000
	return object{"method": "perform", "op": op, "params": object{"params": params}}
}

func inBatch(id string, request object) object {
	request["params"].(object)["batch"] = id
	return request
}

func capturing(tabID string) object {
	if Kind() == "firefox" {
		shot := object{"format": "png", "scale": 1, "region": object{"x": 0, "y": 0, "width": 100, "height": 100}}
		return object{"method": "capture", "share": "", "tabId": tabID, "params": shot}
	}
	return object{"method": "cdp.capture", "share": "", "tabId": tabID, "params": cdp("Page.captureScreenshot", object{})}
}
