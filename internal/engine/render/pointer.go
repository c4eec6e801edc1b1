package render

import (
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/sys/wording"
)

// LoadCall gets the whole of a checkpoint, also for an agent whose shell cannot reach the store.
const LoadCall = "workflow_checkpoint_load"

// Pointer stands in for a brief. It names the work only to the user, since the session may well be for something else.
func Pointer(ws *workspace.Workspace, saved checkpoint.Meta, withheld policy.Withheld) harness.Reply {
	available := fmt.Sprintf("checkpoint %s (%s, %s) is available.", saved.ID, Owner(saved), wording.Age(ws.Now().Sub(saved.Created)))
	if withheld != "" {
		available += " It was not restored because it " + string(withheld) + "."
	}
	return harness.Reply{
		Notice:  fmt.Sprintf("ckpt: %s: %s To go on with it, ask the agent to load it.", work.Quote(saved), available),
		Context: fmt.Sprintf("ckpt: %s To continue that work, call %s with that checkpointId and continue=true; to read it, run `ckpt show %s`.", available, LoadCall, saved.ID),
	}
}

// ShortList names the work that a start could mean.
func ShortList(ws *workspace.Workspace, several []policy.Piece) harness.Reply {
	var entries []string
	for _, c := range several {
		state := wording.Age(ws.Now().Sub(c.Created))
		if c.Running {
			state += ", still running"
		}
		entries = append(entries, fmt.Sprintf("%s (%s, %s)", work.Quote(c.Meta), c.ID, state))
	}
	list := fmt.Sprintf("ckpt: %d pieces of work are open here, so none was restored: %s.", len(several), strings.Join(entries, "; "))
	return harness.Reply{
		Notice:  list + " Tell the agent which to continue, or choose with `ckpt resume` before a start.",
		Context: list + " If the user wants to continue one, call " + LoadCall + " with its checkpointId and continue=true.",
	}
}
