package test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func recall(h *testbed.Home, args ...string) []store.Hit {
	h.T.Helper()
	return testbed.JSON[[]store.Hit](h, append([]string{"recall"}, args...)...)
}

func remember(h *testbed.Home, args ...string) checkpoint.Note {
	h.T.Helper()
	return testbed.JSON[checkpoint.Note](h, append([]string{"remember"}, args...)...)
}

func TestRememberReadsWhatPeopleType(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	for _, test := range []struct{ typed, category, text, tags, example string }{
		{"insight: the cache is per process [tags: Cache, perf]", "insight", "the cache is per process", "cache perf", ""},
		{"Edge Case: empty carts have no total [Tags: cart] [example: total([])]", "edge-case", "empty carts have no total", "cart", "total([])"},
		{"决定：缓存放在进程内 [tags: 缓存，性能]", "决定", "缓存放在进程内", "缓存 性能", ""},
		{"https://example.com/docs has the schema", "note", "https://example.com/docs has the schema", "", ""},
		{"Do not do this: call init twice", "note", "Do not do this: call init twice", "", ""},
		{"Never: deploy on Fridays", "note", "Never: deploy on Fridays", "", ""},
		{"the default is items[0]", "note", "the default is items[0]", "", ""},
	} {
		note := remember(h, test.typed)
		if note.Category != test.category || note.Text != test.text || strings.Join(note.Tags, " ") != test.tags || note.Example != test.example {
			t.Errorf("%q became %+v", test.typed, note)
		}
	}
	if again := remember(h, "INSIGHT:  The cache is per process"); again.Uses != 2 || len(recall(h, "--category", "insight")) != 1 {
		t.Errorf("a repeat became %+v", again)
	}
	piped := h.Exec("\ufeffpattern: retry with jitter\r\n", testbed.Binary("ckpt"), "remember", "-")
	testbed.Has(t, piped.Stdout, "(pattern)")
	for _, empty := range []string{"", "  ", "insight:", "[tags: a]"} {
		testbed.Has(t, h.Try("remember", empty).Stderr, "no text")
	}
}

func TestNotesBelongToTheRepository(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("commit", "--allow-empty", "-m", "start")
	linked, elsewhere := h.In(filepath.Join(h.Dir, "linked")), h.In(t.TempDir())
	h.Git("worktree", "add", "-b", "other", linked.Project)
	h.Ckpt("remember", "--critical", "Run the migrations with pgroll")
	h.Ckpt("remember", "--critical", "--global", "Write British English")
	h.Ckpt("remember", "The staging database is slow")

	brief := linked.Session("claude").Start(harness.Startup)
	testbed.Has(t, brief, "## Rules", "pgroll", "British English")
	testbed.Lacks(t, brief, "staging")
	other := elsewhere.Session("codex").Start(harness.Startup) + elsewhere.Ckpt("recall", "recent")
	testbed.Has(t, other, "British English")
	testbed.Lacks(t, other, "pgroll", "staging")
}

func TestRecallSearchesWholeSessions(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := h.Session(agent)
		s.Start(harness.Startup)
		s.Turn("Why is the upload slow?", "The proxy was buffering requests in a.go:12. 我们决定把缓存放在进程内。キャッシュを使う。", synth.Run("curl --trace-time foo-bar", "", 0))
		s.Do(synth.Prompt("Look at the flamegraph.")) // No hook has seen this.
		for query, want := range map[string]string{
			"buffered request": "buffering", "缓存": "缓存", "キャッシュ": "キャッシュ", "foo-bar": "curl", "a.go:12": "proxy",
			"flamegraphs": "flamegraph", `why "slow`: "upload", "proxy AND NOT (": "proxy",
		} {
			hits := recall(h, query)
			if len(hits) == 0 || !strings.Contains(hits[0].Snippet, want) || hits[0].At.IsZero() {
				t.Errorf("%q found %+v", query, hits)
			}
		}
		for _, query := range []string{`"`, "*", "'; DROP TABLE notes; --", "NEAR(", "^:"} {
			testbed.Lacks(t, h.Ckpt("recall", "--", query), "error")
		}
		if err := os.Remove(s.Path); err != nil {
			t.Fatal(err)
		}
		s.End("")
		testbed.Has(t, h.Ckpt("recall", "trace-time"), "command in "+agent+" session", "curl")
	})
}

func TestRecallFilters(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	first := remember(h, "insight: queues need backpressure [tags: perf]")
	second := remember(h, "--route", "billing", "decision: queues live in Postgres [tags: db]")
	for _, test := range []struct {
		args []string
		want []string
	}{
		{[]string{"recent"}, []string{second.ID, first.ID}},
		{[]string{"recent", "--limit", "1"}, []string{second.ID}},
		{[]string{"queue", "--tag", "PERF"}, []string{first.ID}},
		{[]string{"queue", "--category", "Decision"}, []string{second.ID}},
		{[]string{"queue", "--route", "billing"}, []string{second.ID}},
		{[]string{"Postgres", "--since", "1d"}, []string{second.ID}},
		{[]string{"queue", "--since", "2999-01-01"}, nil},
	} {
		var got []string
		for _, hit := range recall(h, test.args...) {
			got = append(got, hit.ID)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q found %q, want %q", test.args, got, test.want)
		}
	}
	testbed.Has(t, h.Try("recall", "x", "--since", "yesteryear").Stderr, "yesteryear", "7d")
}

func TestRecallSeesWhatOnlyASubagentDid(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "claude")
	h.Ckpt("recall", "invoice")
	lines := string(h.Session("claude").Lines(synth.Run("make zeppelin", "ok", 0)))
	h.Write(filepath.Join(strings.TrimSuffix(s.Path, ".jsonl"), "subagents", "agent-a1.jsonl"), strings.ReplaceAll(lines, `"isSidechain":false`, `"isSidechain":true`))
	testbed.Has(t, h.Ckpt("recall", "zeppelin"), "make zeppelin")
}

func TestALongSessionIsIndexedWhole(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "codex")
	for i := range 120 {
		s.Do(synth.Say(fmt.Sprintf("marker%dx ", i) + strings.Repeat("abcdefghijklmnopqrs ", 2000)))
	}
	for _, marker := range []string{"marker0x", "marker60x", "marker119x"} {
		testbed.Has(t, h.Ckpt("recall", marker), marker+" abc")
	}
}
