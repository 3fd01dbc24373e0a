package command

import (
	"os"

	"abg/gateway/local"
)

// serveMCP hands over to abgd, since linking the MCP library here would slow every command.
func (c call) serveMCP() error {
	for _, root := range c.params.List("root") {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return usageError("--root %q is not a folder.", root)
		}
	}
	server, err := c.home.Daemon(append([]string{local.MCPFlag}, c.params.List("root")...)...)
	if err != nil {
		return err
	}
	server.Dir = "" // Relative paths stay the client's.
	return become(server)
}
