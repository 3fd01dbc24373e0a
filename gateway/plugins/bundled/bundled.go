// Package bundled holds the plugins that come with abg.
package bundled

import "embed"

// Folders has a folder for each plugin, under the plugin's name.
//
//go:embed */index.js */plugin.json
var Folders embed.FS

// Names lists the plugins.
func Names() (names []string) {
	folders, _ := Folders.ReadDir(".")
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names
}
