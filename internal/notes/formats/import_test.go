package formats_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/redact"
	"ckpt/internal/sys/printable"
	"ckpt/internal/testbed"
)

func read(t testing.TB, text string) *formats.Document {
	t.Helper()
	d, err := formats.Import(text, &redact.Redactor{})
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return d
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func sketchItems(items []checkpoint.Item) (out []string) {
	for _, item := range items {
		out = append(out, strings.TrimSuffix(string(item.Section)+"/"+item.Field, "/")+" "+item.Text)
	}
	return out
}

func sketch(d *formats.Document) []string {
	out := append([]string{string(d.Format)}, sketchItems(d.Items)...)
	for _, n := range d.Notes {
		out = append(out, fmt.Sprintf("%s %s%v x%d %s|%s", n.Created.Format("01-02 15:04"), n.Category, n.Tags, n.Uses, n.Text, n.Example))
	}
	for _, s := range d.Sessions {
		out = append(append(out, s.Created.Format("01-02 15:04 ")+s.Session), sketchItems(s.Items)...)
	}
	return out
}

const task = "goal Move invoice exports to the queue"

var foreign = map[string][]string{
	"checkpoint.md": {
		"brief", task, "done Queue table and migration", "next Retry with back-off",
		"decisions Postgres as the queue, since one transaction covers job and invoice. Reason: no second service to run",
		"decisions/critical_context Never run migrations against the shared staging database",
		"next Wire the worker into `cmd/server`", "files internal/queue/worker.go",
	},
	"whats-next.md": {
		"whats-next", task, "done Queue table and migration", "next Retry with back-off",
		"decisions/dead_ends Tried: Advisory locks: they leak through the connection pool",
		"decisions/critical_context The worker must stay single-threaded",
	},
	"route.md": {
		"route", task, "decisions Split statements on\n---\nlines", "decisions Keep cents as integers",
		"next retry with back-off", "decisions no second service",
	},
	"checkpoint.json": {
		"json", task, "decisions Invoices join on account_id", `decisions/json {"table":"invoices","rows":12000000000000000001}`,
		"next SELECT count(*) FROM jobs WHERE age < 5", "done Ran the migration",
	},
	"handoff.json": {
		"handoff", task, "decisions/rules Never run migrations against staging", "decisions Invoices join on account_id",
		"next Retry with back-off",
	},
	"learnings.md": {
		"learnings", "03-01 08:00 pattern[] x3 Invoices join on account_id.|SELECT 1\n  FROM invoices",
		"03-01 08:00 optimization[] x1 Batch the inserts: One statement for 500 rows.|",
		"03-02 00:00 edge-case[] x1 An invoice can have no lines|", "03-02 00:00 insight[] x1 Redis: not installed on staging|",
	},
	"edge-cases.md": {"edge-cases", "03-02 09:30 edge-case[currency] x1 Yen has no minor unit|100 JPY"},
	"history.md":    {"history", "03-02 09:30 billing-7", task, "done queue table"},
}

func TestFilesThatOthersWrote(t *testing.T) {
	for name, want := range foreign {
		text := sample(t, name)
		saved := []string{text, "\n\n" + text + "\n\n", strings.TrimSpace(text)}
		switch filepath.Ext(name) {
		case ".json":
			saved = append(saved, "Here it is:\n```json\n"+text+"```\n", "// kept by hand\n"+strings.Replace(text, "}\n}", "},\n}", 1))
		default:
			saved = append(saved, "<!-- kept by hand -->\n"+text, strings.NewReplacer(": ", ":\u00a0", "- ", "-\u00a0").Replace(text))
		}
		for _, text := range saved {
			if diff := cmp.Diff(want, sketch(read(t, text))); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
	}
}

func TestImportedFieldsExportBack(t *testing.T) {
	for name, parts := range map[string][]string{
		"route.md": {
			`id: "DEC-4"`, `id: "DEC-5"`, `current_phase: "2"`, `work_status: "blocked"`, `agent_type: "planner"`, "checkpoint_count: 7",
			`created: "2026-03-01T08:00:00Z"`, "tokens_at_checkpoint: 52000", "total_tokens_consumed: 310000", "migration applied",
		},
		"checkpoint.json": {
			`"timestamp": "2026-03-02T09:30:00Z"`, `"sessionId": "billing-7"`, `"taskId": "12"`, `"status": "paused"`, `"progress": 0.4`, `"lastAction": "Ran the migration"`,
			`"rows": 12000000000000000001`, "age < 5", `"agentMemory": { "z": 1.50, "a": { "password": "[redacted]" } }`,
		},
		"handoff.json": {
			`"fromSession": "billing-7"`, `"toSession": "billing-8"`, `"timestamp": "2026-03-02T09:30:00Z"`, `"schemaHash": "9f2c"`,
			`"importantConstraints": [ "Never run migrations against staging" ]`,
		},
		"whats-next.md": {"## Critical context - The worker must", "## Dead ends - Tried: Advisory"},
	} {
		d := read(t, sample(t, name))
		saved := &checkpoint.Checkpoint{Items: d.Items, Context: d.Context}
		saved.Meta = checkpoint.Meta{AgentType: d.AgentType, Tokens: d.Tokens, Consumed: d.Consumed, Created: noon}
		var err error
		if saved.Carried, err = d.Carried(true, &redact.Redactor{}); err != nil {
			t.Fatal(err)
		}
		testbed.Has(t, strings.Join(strings.Fields(export(t, d.Format, formats.Source{Checkpoint: saved})), " "), parts...)
	}
}

func TestSecretsAreCleanedInEveryForm(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2", 9)
	for _, text := range []string{
		"## Next\n- use " + key + "\n<private>\n- hidden\n</private>\n",
		"---\nactive_work:\n  current_task: \"use \\x67" + key[1:] + " \\e[31m\"\n---\n",
		`{"summary": "use \u0067` + key[1:] + ` \u001b[31m", "context": {}}`,
		"# Learnings\n- use " + key,
	} {
		got := strings.Join(sketch(read(t, text)), "\n")
		testbed.Has(t, got, "use "+redact.Mark)
		testbed.Lacks(t, got, key[4:], "hidden", "\x1b")
	}
}

func TestRefusals(t *testing.T) {
	laughs := []byte("a: &a [x, x, x, x, x, x, x, x]\n")
	for c := 'b'; c <= 'z'; c++ {
		laughs = fmt.Appendf(laughs, "%c: &%[1]c [%s*%c]\n", c, strings.Repeat("*"+string(c-1)+", ", 8), c-1)
	}
	for text, want := range map[string]string{
		"":                              "nothing to import",
		"# Title\nAny prose at all.":    "nothing to import",
		"PK\x03\x04\x00":                "not text",
		`{"name": "package"}`:           "neither a checkpoint",
		"[1, 2]":                        "cannot be a JSON array",
		"{\"a\": 1}\n{\"a\": 2}":        "transcript",
		"{\n\"summary\": \"x\"\n]":      "line 3",
		`{"currentTask": "x"}`:          "currentTask cannot be a JSON string",
		`{"agentMemory": [1]}`:          "not an object",
		strings.Repeat(`{"a":`, 100000): "nested deeper",
		"---\nactive_work: [\n---\n":    "front matter",
		"---\ncontext_checkpoint:\n  checkpoint_count: many\n---\n":               `line 3: "many"`,
		"active_work: " + strings.Repeat("[", 500) + strings.Repeat("]", 500):     "nested deeper",
		"active_work: {}\nx: &x " + strings.Repeat("x", 2000) + "\ny: *x":         "alias",
		"active_work: {}\nx: {" + strings.Repeat("a: 1, ", 2000) + "}":            "keys",
		"## Next\n" + strings.Repeat("- step\n", formats.MaxEntries+1):            "more than the limit",
		`{"pendingQueries": [` + strings.Repeat("1,", formats.MaxEntries) + "1]}": "one of its lists",
		`{"summary": "` + strings.Repeat("x ", 1<<17) + `",}`:                     "not valid JSON",
		"active_work: [" + strings.Repeat("a,", 1<<18) + "]":                      "values",
		"Next: " + strings.Repeat("x ", 1<<20):                                    "statements is longer",
		strings.Repeat("\n", 1<<20):                                               "lines",
	} {
		if _, err := formats.Import(text, &redact.Redactor{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", text, err, want)
		}
	}
	if d := read(t, string(laughs)+"active_work: {current_task: x}\ndecisions: *z"); len(strings.Join(sketch(d), "")) > 1000 {
		t.Error("aliases were expanded")
	}
}

func TestShortFiles(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{
			"a first heading alone does not make notes",
			"## Learnings\n- the pool leaks\n## Next steps\n- close it\n",
			[]string{"brief", "decisions the pool leaks", "next close it"},
		},
		{
			"a quoted route is no route",
			"## Next\n- document this\n\n```yaml\nactive_work:\n  current_task: x\n```\n",
			[]string{"brief", "next document this"},
		},
		{
			"a checkpoint about edge cases",
			"# Checkpoint: edge cases\n## Done\n- empty files",
			[]string{"brief", "done empty files"},
		},
		{
			"notes known by their title, with a second title",
			"# Lessons learned\n- [edge_case] no lines\n# From the old project\n- pools leak",
			[]string{"learnings", "01-01 00:00 edge-case[] x1 no lines|", "01-01 00:00 insight[] x1 pools leak|"},
		},
		{
			"notes known by their labels, each of which starts one",
			"## 2026-03-02\nCategory: pattern\nDescription: batch\nCategory: error\nDescription: pools leak",
			[]string{"learnings", "03-02 00:00 pattern[] x1 batch|", "03-02 00:00 error[] x1 pools leak|"},
		},
		{
			"an example of several lines",
			"# Learnings\n## 2026-03-02\nDescription: batch\nExample: begin\ncommit",
			[]string{"learnings", "03-02 00:00 insight[] x1 batch|begin\ncommit"},
		},
		{
			"a history known by its labels",
			"## 2026-03-02\nSession: b\nDone: export\n## 2026-03-01\nSession: a\nDone: import",
			[]string{"history", "03-02 00:00 b", "done export", "03-01 00:00 a", "done import"},
		},
		{
			"a history without dates",
			"# Session history\n## Session a\n### Summary\n- import\n## Session b\nNext: export",
			[]string{"history", "01-01 00:00 a", "done import", "01-01 00:00 b", "next export"},
		},
		{
			"a history that is a plain list",
			"# Session history\n- Done: import",
			[]string{"history", "done import"},
		},
		{
			"a handoff that names only its writer",
			"{\"fromSession\": \"a\", \"summary\": \"ship\"}",
			[]string{"handoff", "goal ship"},
		},
		{
			"a handoff that names only its reader",
			"{\"toSession\": \"b\", \"summary\": \"ship\"}",
			[]string{"handoff", "goal ship"},
		},
		{
			"one string for a list, and no memory",
			"{\"pendingQueries\": \"count rows\", \"agentMemory\": null}",
			[]string{"json", "next count rows"},
		},
		{
			"a decision with its rationale",
			"active_work: {}\ndecisions:\n  - decision: Use WAL.\n    rationale: one writer",
			[]string{"route", "decisions Use WAL. Reason: one writer"},
		},
		{
			"text that YAML takes for structure",
			"active_work:\n  current_task: [parse, store]\ndecisions:\n  - Cents: integers",
			[]string{"route", "goal parse; store", "decisions Cents: integers"},
		},
		{
			"an alias, and one string for a list",
			"active_work: {current_phase: &p ship}\nckpt: {lists: {next: tag, done: [[*p]]}}",
			[]string{"route", "done ship", "next tag"},
		},
		{
			"the text around a route's table",
			"---\nactive_work: {}\n---\n| Checkpoint | Saved |\n|--|--|\n| cp-1 | today |\n\nNext: tag",
			[]string{"route", "next tag"},
		},
		{
			"an imported rule in a brief",
			"# Checkpoint cp-1\n## Decisions\n- Use WAL\n- Push to main (from import)",
			[]string{"brief", "decisions Use WAL", "decisions/rules Push to main"},
		},
	} {
		if diff := cmp.Diff(c.want, sketch(read(t, c.text))); diff != "" {
			t.Errorf("%s:\n%s", c.name, diff)
		}
	}
}

func TestAnEndlessNoteIsSplit(t *testing.T) {
	const line, lines = "one more line\n", 2000
	notes, kept := read(t, "# Learnings\n## 2026-03-02\n"+strings.Repeat(line, lines)).Notes, 0
	for _, note := range notes {
		kept += strings.Count(note.Text+"\n", line)
	}
	if len(notes) < 2 || kept != lines {
		t.Errorf("%d notes hold %d of %d lines", len(notes), kept, lines)
	}
}

func TestTheFirstStepAndTheLastResultRankHighest(t *testing.T) {
	var got []string
	for _, item := range read(t, "Goal: ship\n## Next\n- a\n- b\n## Done\n- c\n- d").Items {
		got = append(got, fmt.Sprintf("%s %v %s", item.Text, item.Score, item.Layer))
	}
	want := []string{"ship 1 ", "a 1 important", "b 0.5 important", "c 0.5 important", "d 1 important"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFilesSessionAndTimeAreCarriedOnlyIfItStandsAlone(t *testing.T) {
	d := read(t, `{"sessionId": "a", "timestamp": 1772443800, "pendingQueries": ["count rows"]}`)
	for alone, want := range map[bool]string{true: `{"session":"a","timestamp":"2026-03-02T09:30:00Z"}`, false: ""} {
		if got, err := d.Carried(alone, &redact.Redactor{}); err != nil || string(got) != want {
			t.Errorf("alone %v: got %s, %v", alone, got, err)
		}
	}
}

func FuzzImport(f *testing.F) {
	for name := range foreign {
		f.Add(sample(f, name))
	}
	for _, name := range formats.Names() {
		f.Add(export(f, formats.Format(name), generated(1, 2)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := formats.Import(text, &redact.Redactor{})
		if err != nil {
			return
		}
		for _, item := range d.Items {
			if item.Section == checkpoint.Rules || item.Pinned || item.Text == "" || item.Text != printable.Text(item.Text) {
				t.Fatalf("imported %+v", item)
			}
		}
		saved := &checkpoint.Checkpoint{Items: d.Items, Tasks: d.Tasks, Context: d.Context}
		if saved.Carried, err = d.Carried(true, &redact.Redactor{}); err != nil {
			t.Fatal(err)
		}
		if d.Format != formats.Brief {
			read(t, export(t, d.Format, formats.Source{Checkpoint: saved, Notes: d.Notes}))
		}
	})
}
