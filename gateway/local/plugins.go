package local

import "os/exec"

const (
	// PluginsFolder holds the user's plugins. It exists once any has been installed or linked.
	PluginsFolder = "plugins"
	// EngineFlag makes abgd run one plugin for the Gateway, over its standard streams.
	EngineFlag = "--plugin-engine"
)

// PluginEngine returns the command that runs a plugin.
func (h Home) PluginEngine() (*exec.Cmd, error) {
	cmd, err := h.Daemon(EngineFlag)
	if err == nil {
		cmd.SysProcAttr = detached()
	}
	return cmd, err
}
