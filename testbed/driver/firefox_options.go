package driver

import (
	"maps"

	"abg/adapters/firefox"
)

func firefoxOptions(options Options, downloads string) firefox.StartOptions {
	start := firefox.StartOptions{
		ProfileDir: options.Profile, Headless: options.Desktop == nil,
		Flags: append([]string{"--remote-allow-system-access"}, options.Flags...),
		Env:   append([]string{"HOME=" + options.Profile}, options.Env...),
		Prefs: firefox.Prefs{
			"browser.download.dir": downloads, "browser.download.folderList": 2, "browser.download.alwaysOpenPanel": false,
			"browser.download.panel.shown": true,
			"network.proxy.type":           0,
			// The prompts ignore clicks at first, against clickjacking.
			"security.notification_enable_delay": 0, "security.dialog_enable_delay": 0,
			"ui.prefersReducedMotion": 1,
		},
	}
	if options.Desktop != nil {
		start.Env = append(start.Env, options.Desktop.env)
	}
	if options.Dense {
		start.Prefs["layout.css.devPixelsPerPx"] = "2"
		start.Env = append(start.Env, "MOZ_HEADLESS_WIDTH=2560", "MOZ_HEADLESS_HEIGHT=1600")
	}
	maps.Copy(start.Prefs, options.Prefs)
	return start
}
