package mcp

import (
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ckpt/internal/engine/rewind"
)

// The tool only shows the plan. Tools run unasked, and a command that changes files is for the user to allow.
func (s *Server) addUndoTool(server *sdk.Server) error {
	return addTool(s, server, "undo_plan", "Show what `ckpt undo` can bring back after a destructive command.", reads, call.undoPlan)
}

func (c call) undoPlan(struct{}) (string, error) {
	u, err := rewind.PlanUndo(c.Workspace, "")
	text := u.Describe(c.Place.Tree, func(at time.Time) string { return c.Now().Sub(at).Round(time.Second).String() + " ago" })
	if u.Changes() > 0 {
		text += "To do this, run `ckpt undo --yes` in the shell.\n"
	}
	return c.Clean(text), err
}
