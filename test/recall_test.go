package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/engine/memory"
	"ckpt/internal/harness"
	"ckpt/internal/store/search"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func uploadSession(h *testbed.Home, agent string) *testbed.Session {
	s := h.Session(agent)
	s.Start(harness.Startup)
	s.Turn("Make the upload faster.", "The proxy was buffering whole requests, so I turned that off.",
		synth.Run("npm run build | tail -5", "compiling parrots\nTypeError: flush is not a function\n", 0),
		synth.Run("./deploy.sh", "fatal: login refused for https://ci:hunter2walrus@example.com/repo\n", 1),
		synth.Edit("src/proxy/stream.go"), synth.Edit("src/proxy/stream.go"))
	s.Turn("Thanks. Does it work for videos too?", "It does, up to two gigabytes.")
	return s
}

func TestRecallFindsErrorsAndOpensAHit(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := uploadSession(h, agent)
		hit := recall(h, "what error did we get about flush?")[0]
		expect.Equal(t, []string{string(hit.Kind), hit.Speaker, hit.Session}, []string{"output", "tool", s.ID})
		testbed.Has(t, hit.Snippet, "TypeError: flush is not a function")
		expect.Equal(t, recall(h, "deploy.sh")[0].Outcome, search.Failed)
		testbed.Has(t, h.Ckpt("recall", "login refused"), "tool output in "+agent+" session", "task: Make the upload faster")
		testbed.Lacks(t, h.StoreBytes(), "hunter2walrus")
		expect.Equal(t, len(recall(h, "parrots")), 0)

		expect.OK(t, os.Remove(s.Path))
		tools := h.MCP()
		testbed.Has(t, tools.Call("recall", `{"query":"flush"}`), hit.ID)
		for _, opened := range []string{h.Ckpt("show", hit.ID), tools.Call("recall", fmt.Sprintf(`{"id":%q}`, hit.ID))} {
			testbed.Has(t, opened, "User:\n    Make the upload faster.", "Tool output:  ← the hit", "Ran (failed):", "two gigabytes", "ckpt resume ")
		}
		testbed.Has(t, h.Try("forget", hit.ID).Stderr, "--line", s.ID)
		h.Ckpt("forget", "--line", "flush is not a function")
		testbed.Lacks(t, h.StoreBytes()+h.Ckpt("show", hit.ID), "flush")
		h.Ckpt("forget", s.ID)
		testbed.Has(t, h.Try("show", hit.ID).Stderr, "not found")
		testbed.Lacks(t, h.StoreBytes(), "gigabyt", "stream.go", "streamgo")
	})
}

func TestRecallFindsAnErrorInTheMiddleOfLongOutput(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s, progress := h.Session(agent), strings.Repeat("copied one more row\n", 400)
		s.Start(harness.Startup)
		s.Turn("Load the data.", "Loaded.", synth.Run("./load.sh", progress+"fatal: walrus at https://ci:hunter2otter@example.com is gone\n"+progress, 0))
		testbed.Has(t, h.Ckpt("recall", "walrus"), "tool output", "is gone")
		testbed.Lacks(t, h.StoreBytes(), "hunter2otter")
	})
}

func TestRecallFindsTheErrorOfAnMCPTool(t *testing.T) {
	t.Parallel()
	const failure = "deadlock on postgres://app:hunter2otter@db/shop"
	for agent, lines := range map[string]string{
		"claude": `{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"mcp__db__query","input":{}}]}}` + "\n" +
			`{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":"` + failure + `"}]}}`,
		"codex": `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","id":"t1","tool":"query","status":"failed","error":{"message":"` + failure + `"}}}}`,
	} {
		h := testbed.NewHome(t)
		s := uploadSession(h, agent)
		expect.OK(t, s.Write([]byte(lines+"\n")))
		s.Turn("Go on.", "Done.")
		testbed.Has(t, h.Ckpt("recall", "deadlock"), "tool output", "query failed: deadlock")
		testbed.Lacks(t, h.StoreBytes(), "hunter2otter")
	}
}

func TestTheUsersChangeOfADecisionComesFirst(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	for i, turn := range [][2]string{{"Add a job queue.", "We decided to use Redis for the job queue."}, {"That costs too much. Move the queue to Postgres.", "Done."}} {
		s := h.Session("claude")
		s.At = s.At.Add(time.Duration(i-2) * time.Hour)
		s.Start(harness.Startup)
		s.Turn(turn[0], turn[1])
	}
	for _, query := range []string{"what do we use for the queue?", "job queue", "queue"} {
		testbed.Has(t, recall(h, query, "--limit", "1")[0].Snippet, "Postgres")
	}
}

func TestEveryPrintedIDIsShownAndResumed(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := uploadSession(h, "claude")
	hit := testbed.JSON[[]memory.Hit](h, "recall", "buffering")[0]
	for _, id := range []string{hit.ID, strings.ToUpper(hit.ID), hit.Work, s.ID, s.ID[:8], h.Checkpoints()[0].ID} {
		testbed.Has(t, h.Ckpt("show", id), "Make the upload faster")
		testbed.Has(t, h.Ckpt("resume", id), "Make the upload faster")
	}
	line := testbed.JSON[struct{ Kept []struct{ ID, Text string } }](h, "show", "--explain").Kept[0]
	testbed.Has(t, h.Ckpt("show", line.ID), line.Text, "ckpt resume "+hit.Work)
	testbed.Has(t, h.Ckpt("resume", line.ID), hit.Work)
	testbed.Has(t, h.Ckpt("show", s.ID), "ckpt resume "+hit.Work)
	testbed.Has(t, h.MCP().Call("recall", fmt.Sprintf(`{"id":%q}`, h.Checkpoints()[0].ID)), "ckpt resume "+hit.Work)
	note := remember(h, "insight: uploads stream [tags: perf] [example: curl -T big.bin]")
	testbed.Has(t, h.Ckpt("show", note.ID), "uploads stream", "#perf", "curl -T big.bin")
	testbed.Has(t, h.Try("resume", note.ID).Stderr, "is a note")
	for _, unknown := range []string{"m-aaaaaaaa-0", "m-", "n-aaaaaaaaaa", "w-00000000", "%", hit.ID + "zzzzzzzzzzzz"} {
		testbed.Has(t, h.Try("show", unknown).Stderr, "not found", "ckpt recall")
	}
}

func TestRecallTellsWhichWorkTouchedAFile(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	first, second := uploadSession(h, "claude"), h.Session("codex")
	second.Start(harness.Startup)
	second.Turn("Rename the buffering option.", "Renamed.", synth.Edit("src/proxy/upstream.go"))
	file := h.Write("src/proxy/stream.go", "package proxy\n")
	for _, hits := range [][]string{
		{h.Ckpt("recall", "--file", "stream.go"), h.Ckpt("recall", "--file", file), h.Ckpt("recall", "--file", `proxy\stream.go`)},
		{h.In(filepath.Dir(file)).Ckpt("recall", "--file", "./stream.go"), h.MCP().Call("recall", `{"file":"src/proxy/stream.go"}`)},
		{h.Ckpt("recall", "buffering", "--file", "stream.go")},
	} {
		for _, text := range hits {
			testbed.Has(t, text, first.ID[:8], "Make the upload faster")
			testbed.Lacks(t, text, "Rename")
		}
	}
	expect.Equal(t, len(recall(h, "--file", "src/proxy/")), 2)
	expect.Equal(t, len(recall(h, "--file", ".")), 2)
	expect.Equal(t, len(recall(h, "--file", "ream.go")), 0)
	second.Turn("Add my CV.", "Added.", synth.Edit("docs/Re\u0301sume\u0301.md"))
	expect.Equal(t, len(recall(h, "--file", "RÉSUMÉ.md")), 1)
}

func TestOnlyTheCommandLineSearchesAllProjects(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := uploadSession(h, "claude")
	note, elsewhere := remember(h, "Buffering is off for uploads"), h.In(t.TempDir())
	expect.Equal(t, len(recall(elsewhere, "buffering")), 0)
	testbed.Has(t, elsewhere.Ckpt("recall", "buffering", "--all"), "project "+h.Project, "whole requests", note.ID)
	hit := recall(elsewhere, "gigabytes", "--all")[0]
	testbed.Has(t, elsewhere.Ckpt("show", hit.ID), "Make the upload faster")
	tools := elsewhere.MCP()
	testbed.Has(t, tools.Call("recall", `{"query":"buffering"}`), "Nothing found")
	for _, id := range []string{hit.ID, note.ID, s.ID, h.Checkpoints()[0].ID} {
		text, failed := tools.Try("recall", fmt.Sprintf(`{"id":%q}`, id))
		expect.Equal(t, failed, true)
		testbed.Has(t, text, "not found")
	}
}
