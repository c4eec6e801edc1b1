package test

import (
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
)

func TestRouteInAScriptLoop(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h = h.In(t.TempDir()).With("CKPT_ROUTE=billing") // Outside git too.
	due := func(want int, args ...string) {
		t.Helper()
		if result := h.Try(append([]string{"check"}, args...)...); result.Code != want {
			t.Errorf("check %q: %+v, want status %d", args, result, want)
		}
	}
	h.Ckpt("init", "Move billing to the new API", "--agent-type", "executor")
	h.Ckpt("save", "--tokens", "0")
	due(1, "--tokens", "40000")
	due(0, "--tokens", "50,000")
	h.Ckpt("save", "Ported the client", "--tokens", "50k", "--decision", "Keep cents as integers", "--next", "Port the webhooks", "--blocker", "The sandbox key has expired")
	due(1, "--tokens", "99999")
	due(0, "--tokens", "100000")
	due(2, "--tokens", "many")
	due(2)

	thoughts := h.Write("notes/today.md", "\ufeff# Notes\r\n\r\nDecision: retry only idempotent calls\r\n")
	due(0, "--tokens", "50000", "--thoughts", thoughts)
	h.Ckpt("save", "--thoughts", thoughts)
	due(1, "--tokens", "50000", "--thoughts", thoughts)

	h.Ckpt("init")
	testbed.Has(t, h.Ckpt("show"), "Move billing to the new API", "Ported the client", "Keep cents as integers", "Port the webhooks", "sandbox key", "idempotent")
	if latest := h.Checkpoints()[0]; latest.Route != "billing" || latest.AgentType != "executor" || latest.Tokens != 0 {
		t.Errorf("latest: %+v", latest)
	}
	h.Ckpt("init", "--fresh", "Audit the refunds")
	testbed.Lacks(t, h.Ckpt("show"), "cents")
}

func TestRoutesAndParallelAgentsStayApart(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "--route", "search", "--goal", "Index the catalogue")
	h.Ckpt("save", "--route", "billing", "--goal", "Move billing")
	h.Ckpt("save", "--route", "billing", "--agent-id", "one", "--next", "Port invoices", "--tokens", "60000")
	h.Ckpt("save", "--route", "billing", "--agent-id", "two", "--next", "Port refunds", "--tokens", "0")
	one := h.Ckpt("show", "--route", "billing", "--agent-id", "one")
	testbed.Has(t, one, "Move billing", "Port invoices")
	testbed.Lacks(t, one, "refunds", "catalogue")
	two := h.With("CKPT_ROUTE=billing", "CKPT_AGENT_ID=two").Session("claude").Start(harness.Startup)
	testbed.Has(t, two, "Move billing", "Port refunds")
	testbed.Lacks(t, two, "invoices")
	if h.Try("check", "--route", "billing", "--agent-id", "one", "--tokens", "70000").Code != 1 {
		t.Error("one agent's count is another's")
	}
	routes := testbed.JSON[[]store.RouteSummary](h, "list", "--routes")
	if len(routes) != 2 || routes[0].Route != "billing" || routes[0].Checkpoints != 3 || len(h.Checkpoints("--route", "search")) != 1 {
		t.Errorf("routes: %+v", routes)
	}
	testbed.Has(t, h.Ckpt("list", "--routes"), "billing", "Index the catalogue")
	testbed.Has(t, h.Try("show").Stderr, "no checkpoint", "--routes")
}

func TestSaveFindsItsSession(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	save := func(h *testbed.Home, args ...string) string {
		return testbed.JSON[checkpoint.Meta](h, append([]string{"save"}, args...)...).Session
	}
	first := workedSession(h, "claude")
	if got := save(h, "--decision", "Round each line"); got != first.ID {
		t.Errorf("with one session at work, saved to %s", got)
	}
	testbed.Has(t, first.Compact(), "Round each line")

	second := h.Session("codex")
	otherWork(second)
	otherWork(first)
	testbed.Has(t, h.Try("save").Stderr, "ambiguous", first.ID, second.ID, "--session")
	if save(h.With("CODEX_THREAD_ID="+second.ID)) != second.ID || save(h, "--session", first.ID[:13]) != first.ID {
		t.Error("the session that was named was not used")
	}

	first.End("")
	second.End("")
	if got := save(h, "--next", "Ask about rounding"); !strings.HasPrefix(got, "route-") {
		t.Errorf("with no session at work, saved to %s", got)
	}
	testbed.Has(t, h.Session("gemini").Start(harness.Startup), standingRule, "Ask about rounding")
}

func TestWhatIsSavedIsNeverCut(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	args := []string{"save"}
	for i := range 400 {
		args = append(args, "--decision", strings.Repeat("keep this exact wording ", 20)+strings.Repeat("z", i+1))
	}
	h.Ckpt(args...)
	h.Ckpt("save", "--next", "Carry on")
	kept := map[string]bool{}
	for _, item := range testbed.JSON[checkpoint.Checkpoint](h, "show").Items {
		kept[item.Text] = true
	}
	for i := 2; i < len(args); i += 2 {
		if !kept[args[i]] {
			t.Fatalf("decision %d is cut or lost; %d items are kept", i/2, len(kept))
		}
	}
}

func TestANamedSessionKeepsToItsWorkTree(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	elsewhere := h.In(t.TempDir())
	h.Ckpt("save", "--session", "build", "--decision", "Use Redis")
	elsewhere.Ckpt("save", "--session", "build", "--decision", "Use Postgres")
	testbed.Lacks(t, h.Ckpt("show"), "Postgres")
	loaded := elsewhere.MCP().Call("workflow_checkpoint_load", `{"sessionId":"build"}`)
	testbed.Has(t, loaded, "Postgres")
	testbed.Lacks(t, loaded, "Redis")
	h.Ckpt("forget", "build")
	testbed.Has(t, h.Try("save", "--session", "build").Stderr, `"build"`, "forgotten", "another")
	elsewhere.Ckpt("save", "--session", "build", "--next", "Add an index")
	testbed.Has(t, elsewhere.Ckpt("show"), "Postgres", "Add an index")
}

func TestWorkflowsOfOneSessionKeepTheirOwnContext(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "codex")
	c := h.MCP()
	c.Meta = `{"threadId":"` + s.ID + `"}`
	for _, arguments := range []string{`"one","context":{"n":1}`, `"two","context":{"n":2}`, `"three"`, `"one"`} {
		c.Call("workflow_checkpoint_save", `{"workflowId":`+arguments+`}`)
	}
	testbed.Has(t, c.Call("workflow_checkpoint_load", `{"workflowId":"one"}`), `{"n":1}`)
	testbed.Lacks(t, c.Call("workflow_checkpoint_load", `{"workflowId":"three"}`), `"context"`)
}

func TestRouteNamesMayHaveCombiningMarks(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "--route", "बिलिंग")
	h.Ckpt("save", "--route", "cafe\u0301", "--goal", "Print the menu")
	testbed.Has(t, h.Ckpt("show", "--route", "caf\u00e9"), "Print the menu")
}
