package firefox

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Prefs are settings of about:config.
type Prefs map[string]any

// IsolatedPrefs make a browser that greets no one and calls no one.
func IsolatedPrefs() Prefs {
	return Prefs{
		"marionette.port": 0,
		// What Firefox recommends for automation also switches off protections, such as the popup blocker.
		"remote.prefs.recommended": false,

		// A temporary extension is uninstalled on quitting, and a named profile has to keep its settings.
		"extensions.webextensions.keepStorageOnUninstall": true,
		"extensions.webextensions.keepUuidOnUninstall":    true,

		// One blank tab, with nothing in front of it.
		"browser.aboutwelcome.enabled":               false,
		"browser.newtabpage.enabled":                 false,
		"browser.newtab.preload":                     false,
		"browser.preonboarding.enabled":              false,
		"browser.sessionstore.resume_from_crash":     false,
		"browser.shell.checkDefaultBrowser":          false,
		"browser.startup.couldRestoreSession.count":  -1,
		"browser.startup.homepage_override.mstone":   "ignore",
		"browser.startup.page":                       0,
		"datareporting.policy.dataSubmissionEnabled": false,
		"termsofuse.bypassNotification":              true,
		"toolkit.startup.max_resumed_crashes":        -1,

		// No traffic of the browser's own.
		"app.normandy.enabled":          false,
		"app.update.auto":               false,
		"app.update.disabledForTesting": true,
		"browser.discovery.enabled":     false,
		"browser.ml.enable":             false,
		"browser.newtabpage.activity-stream.testing.shouldInitializeFeeds": false,
		"browser.region.network.url":                                       "",
		"browser.safebrowsing.downloads.remote.enabled":                    false,
		"browser.safebrowsing.update.enabled":                              false,
		"browser.search.suggest.enabled":                                   false,
		"browser.search.update":                                            false,
		"browser.topsites.contile.enabled":                                 false,
		"browser.translations.enable":                                      false,
		"datareporting.healthreport.uploadEnabled":                         false,
		"datareporting.usage.uploadEnabled":                                false,
		"dom.push.connection.enabled":                                      false,
		"extensions.getAddons.cache.enabled":                               false,
		"extensions.systemAddon.update.enabled":                            false,
		"extensions.update.enabled":                                        false,
		"media.gmp-manager.updateEnabled":                                  false,
		"network.captive-portal-service.enabled":                           false,
		"network.connectivity-service.enabled":                             false,
		"services.settings.loglevel":                                       "off",
		"services.settings.server":                                         "data:,#remote-settings-dummy/v1",
		"telemetry.fog.test.localhost_port":                                -1,
		"toolkit.telemetry.server":                                         "data:,",
	}
}

// writePrefs writes user.js, which Firefox reads at every start.
func writePrefs(options StartOptions) error {
	prefs := IsolatedPrefs()
	if options.DownloadDir != "" {
		const customFolder = 2
		prefs["browser.download.folderList"], prefs["browser.download.dir"] = customFolder, options.DownloadDir
	}
	maps.Copy(prefs, options.Prefs)
	var script []byte
	for _, name := range slices.Sorted(maps.Keys(prefs)) {
		value, err := json.Marshal(prefs[name])
		if err != nil {
			return err
		}
		script = fmt.Appendf(script, "user_pref(%q, %s);\n", name, value)
	}
	return os.WriteFile(filepath.Join(options.ProfileDir, "user.js"), script, 0o600)
}

// writeGrants records optional permissions as granted to the extension, in place of those from an earlier run. A
// manifest cannot do that for userScripts, which may only be optional.
func writeGrants(profileDir string, permissions []string) error {
	grants, err := json.Marshal(map[string]map[string][]string{
		ExtensionID: {"permissions": append([]string{}, permissions...), "origins": {}, "data_collection": {}},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(profileDir, "extension-preferences.json"), grants, 0o600)
}
