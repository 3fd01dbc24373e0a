package driver

import (
	"maps"
	"strings"

	"abg/adapters/firefox"
)

func firefoxOptions(options Options, downloads string) firefox.StartOptions {
	start := firefox.StartOptions{
		ProfileDir: options.Profile, DownloadDir: downloads, Headless: options.Desktop == nil, Prefs: testPrefs(),
		Flags: append([]string{"--remote-allow-system-access"}, options.Flags...),
		Env:   append([]string{"HOME=" + options.Profile}, options.Env...),
	}
	if options.Desktop != nil {
		start.Env = append(start.Env, options.Desktop.env)
	}
	if options.Dense {
		start.Prefs["layout.css.devPixelsPerPx"] = "2"
		start.Env = append(start.Env, "MOZ_HEADLESS_WIDTH=2560", "MOZ_HEADLESS_HEIGHT=1600")
	}
	if len(options.Hosts) > 0 {
		start.Prefs["network.dns.localDomains"] = strings.Join(options.Hosts, ",")
	}
	maps.Copy(start.Prefs, options.Prefs)
	return start
}

// testPrefs leave alone what a page or the extension could notice, such as site isolation and the popup blocker.
func testPrefs() firefox.Prefs {
	prefs := firefox.Prefs{
		"browser.download.alwaysOpenPanel": false, "browser.download.panel.shown": true,
		// No name but localhost resolves.
		"network.proxy.type": 0, "network.dns.disabled": true,
		// Prompts and new pages ignore clicks at first, against clickjacking.
		"dom.input_events.security.minNumTicks": 0, "dom.input_events.security.minTimeElapsedInMS": 0,
		"security.notification_enable_delay": 0, "security.dialog_enable_delay": 0,

		// The rest saves processor time. A site's next tab gets the process of its last.
		"dom.ipc.processCount.webIsolated": 1, "dom.ipc.processReuse.unusedGraceMs": 10_000,
		"browser.pagethumbnails.capturing_disabled":     true,
		"browser.sessionstore.max_tabs_undo":            0,
		"browser.sessionstore.max_windows_undo":         0,
		"browser.toolbars.bookmarks.visibility":         "never",
		"extensions.formautofill.addresses.supported":   "off",
		"extensions.formautofill.creditCards.supported": "off",
		"toolkit.storage.synchronous":                   0,
	}
	for _, feature := range []string{
		"browser.backup.enabled", "browser.chrome.site_icons", "browser.ipProtection.enabled", "browser.ml.chat.enabled",
		"browser.ml.linkPreview.enabled", "browser.places.interactions.enabled", "browser.profiles.enabled",
		"browser.safebrowsing.blockedURIs.enabled", "browser.safebrowsing.malware.enabled", "browser.safebrowsing.phishing.enabled",
		"browser.tabs.groups.smart.enabled", "browser.tabs.hoverPreview.enabled", "browser.taskbarTabs.enabled",
		"browser.urlbar.quicksuggest.enabled", "browser.urlbar.trustPanel.featureGate", "dom.ipc.processPrelaunch.enabled",
		"identity.fxaccounts.enabled", "media.videocontrols.picture-in-picture.enabled", "nimbus.telemetry.targetingContextEnabled",
		"nimbus.validation.enabled", "reader.parse-on-load.enabled", "signon.rememberSignons", "toolkit.telemetry.unified",
	} {
		prefs[feature] = false
	}
	return prefs
}
