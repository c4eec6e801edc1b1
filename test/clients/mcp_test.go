//go:build clients

package clients

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

const (
	savedDecision = "Store amounts as integer cents, because floats drift"
	savedStep     = "Migrate the currency column"
	pinnedNote    = "The staging database is shared with the billing team"
	plainNote     = "Fixtures for the tax tables come from the quarterly export"
)

// The model says the items only in its calls, so they can come back by no other way.
func TestItemsSavedThroughMCPComeBack(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		got := term.say(task,
			step{call: "workflow_checkpoint_save", args: object{
				"decisions": []string{savedDecision}, "nextSteps": []string{savedStep}, "context": object{"batch": "b-4711"},
			}},
			step{call: "remember", args: object{"text": pinnedNote, "critical": true}},
			step{call: "remember", args: object{"text": plainNote}})
		if c.name == "codex" { // It runs remember unasked, so the pin is left to the user.
			testbed.Has(t, got[2].String(), "but not pinned")
			c.Ckpt("remember", "--critical", pinnedNote)
		}
		testbed.Has(t, got.first().String(), "Memory across compactions")
		// A client may keep the last exchange word for word.
		term.say("Thanks.")
		term.say("That is all for now.")
		term.compact()

		got = term.say(goOn, step{call: "recall", args: object{"query": "tax fixtures"}}, step{call: "workflow_checkpoint_load", args: object{}})
		brief := c.brief(got[0])
		testbed.Has(t, section(brief, "Decisions"), savedDecision)
		testbed.Has(t, section(brief, "Next"), savedStep)
		testbed.Has(t, brief, pinnedNote, rule)
		testbed.Lacks(t, got[0].String(), plainNote, "b-4711")
		testbed.Has(t, got[1].String(), plainNote)
		testbed.Has(t, got[2].String(), "b-4711")
		c.wantHealthy()
	})
}

// The server outlives /clear in some clients, and was told only of the first session.
func TestMCPSavesToTheSessionAfterClear(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		term.work()
		first := gjson.Get(c.Ckpt("list", "--json"), "0.session").Str
		term.clear(nextStep)
		term.say(goOn, step{call: "workflow_checkpoint_save", args: object{"decisions": []string{savedDecision}}})
		saved := gjson.Get(c.Ckpt("list", "--json"), `#(trigger=="save")`)
		if saved.Get("agent").Str != c.name || saved.Get("session").Str == first || first == "" {
			t.Errorf("saved %s after session %q was cleared", saved.Raw, first)
		}
		testbed.Has(t, c.Ckpt("show", saved.Get("id").Str), savedDecision, rule)
	})
}

func TestTypeScriptClientCallsEveryTool(t *testing.T) {
	t.Parallel()
	calls := []struct {
		Name      string `json:"name"`
		Arguments object `json:"arguments"`
		want      string
	}{
		{"workflow_checkpoint_save", object{"decisions": []string{savedDecision}, "context": object{"batch": "b-4711"}}, "checkpointId"},
		{"workflow_mark_critical", object{"contextKey": "batch"}, "batch"},
		{"workflow_checkpoint_list", object{}, `"trigger":"save"`},
		{"workflow_checkpoint_load", object{}, `"context":{"batch":"b-4711"}`},
		{"remember", object{"text": plainNote}, "Remembered"},
		{"recall", object{"query": "tax fixtures"}, plainNote},
		{"audit", object{}, "staged.env"},
		{"undo_plan", object{}, "git clean -f"},
	}
	h := newHome(t)
	h.Git("add", h.Write("staged.env", "PASSWORD=swordfish\n"))
	s := h.Session("claude")
	h.Write("draft.txt", "Not committed.\n")
	s.Hook(s.OnCommand("git clean -f"))
	h.Git("clean", "-f")
	script := h.In(testbed.Root()).Path("test/clients/mcp_client.js")
	result := h.Exec(encode(calls), nodePath(t), script, npmPath("@modelcontextprotocol/sdk"), testbed.Binary("ckpt"))
	if result.Code != 0 {
		t.Fatalf("%+v", result)
	}
	output := gjson.Parse(result.Stdout)
	testbed.Has(t, output.Get("instructions").Str, "checkpoint")
	var called []string
	for i, call := range calls {
		got := output.Get(fmt.Sprint("results.", i))
		if got.Get("isError").Bool() {
			t.Errorf("%s: %s", call.Name, got.Raw)
		}
		testbed.Has(t, got.Get("content.0.text").Str, call.want)
		called = append(called, call.Name)
	}
	listed := stringsIn(output.Get("tools.#.name"))
	if !slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(called))) {
		t.Errorf("listed %q, called %q", listed, called)
	}
}
