//go:build clients

package clients

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/testbed"
)

// unattended returns the client as it runs with nobody to ask, and with nothing allowed on its command line.
func (c *client) unattended() *client {
	other := *c
	other.headlessArgs = slices.DeleteFunc(slices.Clone(c.headlessArgs), func(arg string) bool {
		return strings.HasPrefix(arg, "--allowedTools") || strings.HasPrefix(arg, "--permission-mode") || strings.HasPrefix(arg, "--approval-mode")
	})
	return &other
}

func TestTheAgentUsesItsMemoryUnattendedButDoesNotPin(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c.install().Ckpt("remember", plainNote)
		got := c.unattended().headless(goOn,
			step{call: "workflow_checkpoint_save", args: object{"context": object{"batch": "b-4711"}}},
			step{call: "workflow_checkpoint_list", args: object{}},
			step{call: "workflow_checkpoint_load", args: object{}},
			step{call: "recall", args: object{"query": "tax fixtures"}},
			step{call: "workflow_mark_critical", args: object{"text": pinnedNote}})
		testbed.Has(t, got[4].String(), plainNote)
		for i := 1; i <= 3; i++ { // Each of these replies names a checkpoint.
			if strings.Count(got[i].String(), "cp-2") <= strings.Count(got[i-1].String(), "cp-2") {
				t.Errorf("call %d was not answered", i)
			}
		}
		testbed.Has(t, c.Ckpt("list", "--json"), `"save"`)
		testbed.Lacks(t, c.Ckpt("show"), pinnedNote)
	}, "claude", "codex", "gemini", "copilot")
}

func TestALongLoadReachesTheModelWhole(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		var rows []string
		for i := range 4000 {
			rows = append(rows, fmt.Sprintf("r%04d-é", i))
		}
		c.install().MCP().Call("workflow_checkpoint_save", encode(object{"workflowId": "rows", "context": object{"rows": rows}}))
		pages := 2
		if c.name == "copilot" {
			pages = 3
		}
		var steps []step
		for page := range pages {
			steps = append(steps, step{call: "workflow_checkpoint_load", args: object{"workflowId": "rows", "page": page + 1}})
		}
		got := c.headless(goOn, steps...).last().String()
		testbed.Has(t, got, fmt.Sprint("Page 1 of ", pages), fmt.Sprintf("Page %d of %[1]d", pages))
		// One row may be cut by the end of each page but the last.
		if missing := slices.DeleteFunc(rows, func(row string) bool { return strings.Contains(got, row) }); len(missing) >= pages {
			t.Errorf("%d rows are missing, from %s", len(missing), missing[0])
		}
	}, "claude", "codex", "gemini", "opencode", "copilot")
}
