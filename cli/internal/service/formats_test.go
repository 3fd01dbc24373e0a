package service

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

// The systemd unit is tested by running it, in testbed/commands.

func TestALaunchAgentKeepsPathsAsText(t *testing.T) {
	const dir = `/Users/a b/</string> &amp; ]]> "q" 'a' $x 5% 日`
	var agent struct {
		Strings   []string `xml:"dict>string"`
		Arguments []string `xml:"dict>array>string"`
		Keys      []string `xml:"dict>dict>key"`
		Values    []string `xml:"dict>dict>string"`
	}
	text := launchAgent("local.abg", gateway{dir + "/abg", dir + "/log", []variable{{"ABG_HOME", dir}, {"ABG_PORT", "1"}}})
	if err := xml.Unmarshal([]byte(text), &agent); err != nil {
		t.Fatal(err)
	}
	want := []string{"local.abg", dir + "/log", "Interactive", dir + "/abg", "start", "--foreground", "ABG_HOME", "ABG_PORT", "Crashed", dir, "1"}
	if got := slices.Concat(agent.Strings, agent.Arguments, agent.Keys, agent.Values); !slices.Equal(got, want) || !strings.Contains(text, marker) {
		t.Errorf("got %q from\n%s", got, text)
	}
}

func TestAStartupScriptKeepsPathsAsText(t *testing.T) {
	const dir, written = `C:\A & B\%PATH% ^!x! 日`, `C:\A & B\%%PATH%% ^!x! 日`
	text := startupScript(gateway{program: dir + `\abg.exe`, env: []variable{{"ABG_HOME", dir}}})
	want := "chcp 65001 >nul\r\n" + `set "ABG_HOME=` + written + "\"\r\n\"" + written + `\abg.exe" start >nul` + "\r\n"
	if !strings.HasSuffix(text, want) || !strings.Contains(text, "DisableDelayedExpansion") || !strings.Contains(text, marker) {
		t.Errorf("got\n%s", text)
	}
}
