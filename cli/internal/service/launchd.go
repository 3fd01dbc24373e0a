package service

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func launchd(user, name string, run gateway) Service {
	label, domain := "local."+name, "gui/"+strconv.Itoa(os.Getuid())
	path := filepath.Join(user, "Library", "LaunchAgents", label+".plist")
	return Service{
		Manager: "launchd", Name: label, Path: path, text: launchAgent(label, run),
		probe: []string{"launchctl", "print", domain}, enable: []string{"launchctl", "enable", domain + "/" + label},
		unload: []string{"launchctl", "bootout", domain + "/" + label}, start: []string{"launchctl", "bootstrap", domain, path},
	}
}

// agentFormat keeps the Gateway alive only after a crash, so that `abg stop` lasts. Interactive spares it throttling.
const agentFormat = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- %s -->
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array><string>%s</string><string>start</string><string>--foreground</string></array>
  <key>EnvironmentVariables</key>
  <dict>
%s  </dict>
  <key>StandardErrorPath</key><string>%s</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>Crashed</key><true/></dict>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`

func launchAgent(label string, run gateway) string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	var env strings.Builder
	for _, item := range run.env {
		fmt.Fprintf(&env, "    <key>%s</key><string>%s</string>\n", item.name, escape(item.value))
	}
	return fmt.Sprintf(agentFormat, marker, label, escape(run.program), &env, escape(run.log))
}
