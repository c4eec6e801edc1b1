package test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/brief"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
)

func savedTo(c *testbed.MCP, arguments string) string {
	return gjson.Get(c.Call("workflow_checkpoint_save", arguments), "sessionId").Str
}

func TestMCPDescribesItsToolsBriefly(t *testing.T) {
	t.Parallel()
	c := testbed.NewHome(t).MCP()
	tools := c.Request("tools/list", "{}").Get("result.tools")
	testbed.Has(t, tools.Get("#.name").Raw, `"workflow_checkpoint_save"`, `"workflow_checkpoint_load"`, `"workflow_checkpoint_list"`, `"workflow_mark_critical"`, `"remember"`, `"recall"`)
	for _, tool := range tools.Array() {
		if hints := tool.Get("annotations"); hints.Get("destructiveHint").Raw != "false" || hints.Get("openWorldHint").Raw != "false" {
			t.Errorf("Codex would ask before running %s", tool.Raw)
		}
	}
	if tokens := brief.Tokens(c.Descriptions()); c.Instructions == "" || tokens > 750 {
		t.Errorf("every request would carry %d tokens", tokens)
	}
}

func TestMCPReturnsContextExactly(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	c := h.MCP()
	const context = `{"z":12345678901234567890,"a":[1.50,null,{"<b>":"é\u00e9\n & more"}],"":{},"debug":"kept"}`
	c.Call("workflow_checkpoint_save", `{"goal":"Ship the importer","decisions":"Stream the rows","nextSteps":["Add progress"],"blockers":["CI is down"],"context":`+context+`}`)
	c.Call("workflow_checkpoint_save", `{"done":["Parsed the header"]}`)
	loaded := gjson.Parse(h.MCP().Call("workflow_checkpoint_load", "{}"))
	if got := loaded.Get("context").Raw; got != context {
		t.Errorf("got  %s\nwant %s", got, context)
	}
	testbed.Has(t, loaded.Get("brief").Str, "Ship the importer", "Stream the rows", "Add progress", "CI is down", "Parsed the header")
	listed := gjson.Parse(c.Call("workflow_checkpoint_list", "{}")).Array()
	if len(listed) != 2 || listed[0].Get("checkpointId").Str != loaded.Get("checkpointId").Str {
		t.Fatalf("listed %v", listed)
	}
	testbed.Lacks(t, c.Call("workflow_checkpoint_load", `{"checkpointId":`+listed[1].Get("checkpointId").Raw+`}`), "Parsed the header")
}

func TestMCPFitsContextToABudget(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "claude")
	c := h.MCP()
	words := strings.Repeat("several plain words ", 100)
	context, _ := json.Marshal(map[string]string{"debugLog": words, "examples": words, "decisions": words, "ticket": "PAY-42 " + words})
	c.Call("workflow_checkpoint_save", `{"context":`+string(context)+`}`)
	c.Call("workflow_mark_critical", `{"contextKey":"ticket"}`)
	load := func(budget int) gjson.Result {
		return gjson.Parse(c.Call("workflow_checkpoint_load", fmt.Sprintf(`{"budget":%d}`, budget)))
	}
	if roomy := load(5000); roomy.Get("context").Raw != string(context) || roomy.Get("dropped").Exists() {
		t.Errorf("with room for all: %s", roomy.Raw)
	}
	if tight := load(1250); tight.Get("dropped.#.key").Raw != `["debugLog"]` {
		t.Errorf("dropped %s", tight.Get("dropped").Raw)
	}
	if least := load(60); least.Get("context.ticket").Str != "PAY-42 "+words || least.Get("context.examples").Exists() {
		t.Errorf("with no room: %s", least.Raw)
	}
	testbed.Has(t, s.Compact(), "ticket: PAY-42")
}

func TestMCPSaveGetsItsSnapshot(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Write("draft.txt", "first\n")
	id := gjson.Get(h.MCP().Call("workflow_checkpoint_save", "{}"), "checkpointId").Str
	testbed.Eventually(t, "the snapshot is kept", func() bool { return h.Try("rewind", id, "--dry-run").Code == 0 })
	h.Write("draft.txt", "second\n")
	h.Ckpt("rewind", id, "--yes")
	testbed.Has(t, h.Read("draft.txt"), "first")
}

func TestMCPMemory(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "codex")
	c := h.MCP()
	id := strings.Fields(c.Call("remember", `{"text":"insight: the ledger is append-only","tags":["money"]}`))[1]
	testbed.Has(t, c.Call("recall", `{"query":"ledgers","tag":"money","since":"1h"}`), id, "append-only")
	testbed.Lacks(t, s.Compact(), "append-only")
	c.Call("workflow_mark_critical", `{"noteId":"`+id+`"}`)
	c.Call("workflow_mark_critical", `{"text":"The staging key rotates on Mondays"}`)
	testbed.Has(t, s.Compact(), "append-only", "rotates on Mondays")
}

func TestMCPFindsTheSession(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	first, cleared, neighbour := h.Session("claude"), h.Session("claude"), h.With("CKPT_ROUTE=billing").Session("codex")
	first.PID, cleared.PID = os.Getpid(), os.Getpid()
	first.Start(harness.Startup)
	otherWork(neighbour)
	claude := h.With("CLAUDE_CODE_SESSION_ID="+first.ID).MCP("--agent", "claude")
	if got := savedTo(claude, `{"workflowId":"import","decisions":["Stream the rows"]}`); got != first.ID {
		t.Errorf("saved to %s, not to the client's session", got)
	}
	first.End(harness.Clear)
	testbed.Has(t, cleared.Start(harness.Clear), "Stream the rows")
	if got := savedTo(claude, "{}"); got != cleared.ID {
		t.Errorf("after /clear, saved to %s", got)
	}
	if got := savedTo(claude, `{"sessionId":"`+neighbour.ID+`"}`); got != neighbour.ID {
		t.Errorf("saved to %s, not to the session named", got)
	}
	codex := h.MCP("--agent", "codex")
	codex.Meta = `{"threadId":"` + neighbour.ID + `"}`
	testbed.Has(t, codex.Call("workflow_checkpoint_save", "{}"), neighbour.ID, "billing")
	testbed.Has(t, codex.Call("workflow_checkpoint_load", `{"workflowId":"import"}`), "Stream the rows")
}

func TestMCPWorkflowsAndAmbiguity(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	c := h.MCP()
	one, two := savedTo(c, `{"workflowId":"one","context":{"n":1}}`), savedTo(c, `{"workflowId":"two","context":{"n":2}}`)
	if one == two || savedTo(c, `{"workflowId":"one"}`) != one {
		t.Errorf("workflow sessions: %s and %s", one, two)
	}
	testbed.Has(t, c.Call("workflow_checkpoint_load", `{"workflowId":"two"}`), `{"n":2}`)
	if listed := gjson.Get(c.Call("workflow_checkpoint_list", `{"workflowId":"one"}`), "#").Int(); listed != 2 {
		t.Errorf("listed %d", listed)
	}
	a, b := h.Session("codex"), h.Session("codex")
	work(a)
	otherWork(b)
	text, _ := c.Try("workflow_checkpoint_save", "{}")
	testbed.Has(t, text, "ambiguous", a.ID, b.ID, "sessionId")
}

func TestMCPBadCallsNameTheCause(t *testing.T) {
	t.Parallel()
	c := testbed.NewHome(t).MCP()
	for _, test := range []struct{ tool, arguments, want string }{
		{"workflow_checkpoint_load", `{}`, "no checkpoint"},
		{"workflow_checkpoint_load", `{"workflowId":"none"}`, "none"},
		{"workflow_checkpoint_load", `{"checkpointId":"cp-1"}`, "cp-1"},
		{"workflow_checkpoint_load", `{"budget":-1}`, "budget"},
		{"workflow_checkpoint_save", `{"context":[1]}`, "JSON object"},
		{"workflow_checkpoint_save", `{"context":{"a":"` + strings.Repeat("x", 5<<20) + `"}}`, "limit of 4 MB"},
		{"workflow_checkpoint_save", `{"context":{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}}`, "nested"},
		{"workflow_checkpoint_save", `{"steps":["a"]}`, "nextSteps"},
		{"workflow_checkpoint_save", `{"goal":7}`, "goal"},
		{"workflow_mark_critical", `{}`, "contextKey"},
		{"workflow_mark_critical", `{"text":"a","noteId":"b"}`, "only one"},
		{"workflow_mark_critical", `{"noteId":"n-1"}`, "n-1"},
		{"remember", `{}`, "no text"},
		{"recall", `{"query":"a","since":"soon"}`, "soon"},
	} {
		if text, failed := c.Try(test.tool, test.arguments); !failed || !strings.Contains(text, test.want) {
			t.Errorf("%s %.60s: %q", test.tool, test.arguments, text)
		}
	}
	if listed := c.Call("workflow_checkpoint_list", "{}"); listed != "[]" {
		t.Errorf("a failed call saved %s", listed)
	}
}

func TestMCPReachesNoOtherProject(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := limiter.begin(started(h, "claude"))
	s.End("")
	id, other := h.Checkpoints()[0].ID, h.In(t.TempDir()).MCP()
	for _, call := range [][2]string{
		{"load", `{"checkpointId":"` + id + `"}`}, {"load", `{"checkpointId":"cp-"}`}, {"load", `{"sessionId":"` + s.ID + `"}`},
		{"list", `{"sessionId":"` + s.ID + `"}`}, {"save", `{"sessionId":"` + s.ID + `"}`},
	} {
		text, _ := other.Try("workflow_checkpoint_"+call[0], call[1])
		testbed.Has(t, text, "not found in this project")
	}
}
