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

func TestAFirstHeadingAloneDoesNotMakeNotes(t *testing.T) {
	d := read(t, "## Learnings\n- the pool leaks\n## Next steps\n- close it\n")
	if diff := cmp.Diff([]string{"brief", "decisions the pool leaks", "next close it"}, sketch(d)); diff != "" {
		t.Error(diff)
	}
}

func TestAQuotedRouteIsNoRoute(t *testing.T) {
	d := read(t, "## Next\n- document this\n\n```yaml\nactive_work:\n  current_task: x\n```\n")
	if diff := cmp.Diff([]string{"brief", "next document this"}, sketch(d)); diff != "" {
		t.Error(diff)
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
