package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	mcpJob    = "Title over MCP"
	mcpRounds = 31
	// mcpTargetMs is the most that a warm MCP call may take over the same call on the command line.
	mcpTargetMs = 3
)

// overMCP times the same call over a running MCP server and on the command line, by turns.
func (b bench) overMCP() (viaMCP, direct sample, err error) {
	abg := b.tools[0]
	if _, _, err = abg.do(b.ctx, visit, b.origin+formPage); err != nil {
		return viaMCP, direct, err
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.ctx, &mcp.CommandTransport{Command: abg.command(b.ctx, "mcp-server")}, nil)
	if err != nil {
		return viaMCP, direct, err
	}
	defer session.Close()
	for range mcpRounds {
		began := time.Now()
		result, err := session.CallTool(b.ctx, &mcp.CallToolParams{Name: "abg_cli", Arguments: map[string]any{"args": []string{"get", "title", abg.tab}}})
		if err != nil {
			return viaMCP, direct, err
		}
		viaMCP.times = append(viaMCP.times, time.Since(began))
		printed, took, err := abg.do(b.ctx, title, "")
		if err != nil {
			return viaMCP, direct, err
		}
		if text := result.Content[0].(*mcp.TextContent).Text; text != strings.TrimSpace(printed) {
			return viaMCP, direct, fmt.Errorf("MCP gave %s, and the command line %s", text, printed)
		}
		direct.times = append(direct.times, took)
	}
	return viaMCP, direct, nil
}
