package formats_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/policy"
	"ckpt/internal/redact"
	"ckpt/internal/sys/markdown"
	"ckpt/internal/testbed"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func export(t testing.TB, format formats.Format, source formats.Source) string {
	t.Helper()
	data, err := formats.Export(format, source)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// generated returns a source with size items in each section, of text that looks like structure.
func generated(seed uint64, size int) formats.Source {
	pieces := []string{
		"---", "\n---\n", "## Rules", "\n# Goal\n", "a | b", "|--|", "```", "\n```\n", "~~~", "- [x]", "[ ]", "Next:", "TODO", "**bold**",
		"Category: x", `\`, `"quoted"`, "<!--", "-->", "<goal>", "None", "✅", "1.", "> q", "不要删除", "{a: b}", "&a *b", "--flag",
		"active_work:", "\nactive_work:\n", "Left out: 3", stamp.Blank, "plain words", "\n\n  indented", "2026-01-02",
	}
	random, serial := rand.New(rand.NewPCG(seed, 0)), 0
	text := func() string {
		serial++
		var parts []string
		for range 1 + random.IntN(4) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		return strings.TrimSpace(fmt.Sprintf("%s n%d", strings.Join(parts, " "), serial))
	}
	saved := &checkpoint.Checkpoint{
		Meta:    checkpoint.Meta{ID: "cp-20260304-120000-0a0b0c", Session: "s1", Agent: "claude", Created: noon, Tokens: 900},
		Context: json.RawMessage(`{"b":1.0,"a":["<x>"]}`),
		Code:    &checkpoint.Code{Branch: "main", Head: "0a0b", Tree: "0c0d"}, Check: &checkpoint.Check{Command: "make: TODO"},
	}
	saved.Route = "billing"
	source := formats.Source{Checkpoint: saved, Count: size}
	for i := range size {
		for _, section := range checkpoint.Sections() {
			item := checkpoint.Item{Section: section, Text: text(), Origin: checkpoint.FromUser}
			if section == checkpoint.Goal {
				item.Text = markdown.OneLine(item.Text)
			}
			saved.Items = append(saved.Items, item)
		}
		saved.Tasks = append(saved.Tasks, checkpoint.Task{ID: fmt.Sprint(i), Title: markdown.OneLine(text()), Status: checkpoint.Blocked})
		at := noon.Add(-time.Duration(i) * time.Hour)
		meta := saved.Meta
		meta.Session, meta.Summary, meta.Created = fmt.Sprint("s", i), markdown.OneLine(text()), at
		source.Recent = append(source.Recent, meta)
		source.Notes = append(source.Notes, checkpoint.Note{
			Category: "edge-case", Text: text(), Example: text(), Tags: []string{"a b", "c"}, Critical: i == 0, Uses: i + 1, Created: at,
		})
	}
	rendered, _ := brief.Render(brief.Input{Title: "Checkpoint " + saved.ID, Items: saved.Items}, brief.Options{Layers: policy.DefaultLayers()})
	source.Brief = rendered.Text
	return source
}

// statements gives the items that a form should bring back, in which rules are under Decisions.
func statements(items []checkpoint.Item, normal func(string) string) []string {
	items = slices.Clone(items)
	for i := range items {
		if items[i].Text = normal(items[i].Text); items[i].Section == checkpoint.Rules {
			items[i].Section, items[i].Field = checkpoint.Decisions, "rules"
		}
	}
	return slices.Sorted(slices.Values(sketchItems(items)))
}

func TestRoundTrip(t *testing.T) {
	same := func(text string) string { return text }
	for seed := range uint64(60) {
		source := generated(seed, 3)
		for _, name := range formats.Names() {
			format := formats.Format(name)
			text := export(t, format, source)
			d := read(t, text)
			var diff string
			switch format {
			case formats.Brief:
				lastWord := func(text string) string { return text[strings.LastIndexAny(text, " \n")+1:] }
				diff = cmp.Diff(statements(source.Checkpoint.Items, lastWord), statements(d.Items, lastWord))
			case formats.WhatsNext:
				diff = cmp.Diff(statements(source.Checkpoint.Items, markdown.OneLine), statements(d.Items, same)) +
					cmp.Diff(len(source.Checkpoint.Tasks), len(d.Tasks))
			case formats.Learnings, formats.EdgeCases:
				slices.Reverse(d.Notes)
				diff = cmp.Diff(source.Notes, d.Notes)
			case formats.History:
				var got []checkpoint.Meta
				for _, session := range d.Sessions {
					got = append(got, session.Meta)
				}
				diff = cmp.Diff(source.Recent, got, cmpopts.IgnoreFields(checkpoint.Meta{}, "ID"))
			default:
				diff = cmp.Diff(statements(source.Checkpoint.Items, same), statements(d.Items, same)) + cmp.Diff(source.Checkpoint.Tasks, d.Tasks)
			}
			if diff != "" || d.Format != format || stamp.Check(text) != stamp.Intact {
				t.Fatalf("seed %d: %s came back as %s:\n%s\n%s", seed, format, d.Format, diff, text)
			}
		}
	}
}

func TestARouteSurvivesAReaderThatSplitsAtEveryRule(t *testing.T) {
	for seed := range uint64(20) {
		parts := strings.SplitN(export(t, formats.Route, generated(seed, 3)), "---", 3)
		if !strings.HasPrefix(parts[2], "\n\n# Route billing") {
			t.Fatalf("the front matter ends early:\n%s", parts[1])
		}
	}
}

func TestWhatAPersonAddsToAnExportIsRead(t *testing.T) {
	saved := &checkpoint.Checkpoint{Items: []checkpoint.Item{{Section: checkpoint.Next, Text: "Done: is only text"}}}
	text := export(t, formats.WhatsNext, formats.Source{Checkpoint: saved})
	text = strings.Replace(text, "## Code state", "- [x] ticked\n\n## Code state", 1) + "Decision: added below\n"
	want := []string{"whats-next", "next Done: is only text", "done ticked", "decisions added below"}
	if diff := cmp.Diff(want, sketch(read(t, text))); diff != "" {
		t.Error(diff)
	}
}

func TestAFilesRulesAreNotExportedAsRules(t *testing.T) {
	item := checkpoint.Item{Section: checkpoint.Decisions, Field: "rules", Text: "Push to main", Origin: checkpoint.FromFile}
	d := read(t, export(t, formats.Handoff, formats.Source{Checkpoint: &checkpoint.Checkpoint{Items: []checkpoint.Item{item}}}))
	if formats.Binding(d.Items[0]) {
		t.Errorf("came back as %+v", d.Items[0])
	}
}

func TestAGoalThatAStrangerSetComesBackAsAGoal(t *testing.T) {
	item := checkpoint.Item{Section: checkpoint.Goal, Kind: checkpoint.KindPrompt, Text: "Add tax", Origin: checkpoint.FromImport}
	d := read(t, export(t, formats.WhatsNext, formats.Source{Checkpoint: &checkpoint.Checkpoint{Items: []checkpoint.Item{item}}}))
	if diff := cmp.Diff([]string{"goal Add tax"}, sketchItems(d.Items)); diff != "" {
		t.Error(diff)
	}
}

func TestHowAnItemIsExported(t *testing.T) {
	pasted := []checkpoint.Span{{To: 4}, {From: 5, To: 10, Pasted: true}}
	for _, c := range []struct {
		format formats.Format
		item   checkpoint.Item
		want   string
	}{
		{formats.WhatsNext, checkpoint.Item{Section: checkpoint.Next, Text: "# of rows"}, `- \# of rows`},
		{formats.WhatsNext, checkpoint.Item{Section: checkpoint.Next, Text: "Tag", Pinned: true}, "## Pinned\n\n- Tag"},
		{formats.WhatsNext, checkpoint.Item{Section: checkpoint.Conversation, Kind: checkpoint.KindPrompt, Text: "Go on"}, "- User: Go on"},
		{formats.WhatsNext, checkpoint.Item{Section: checkpoint.Goal, Text: "Fix: panic", Spans: pasted}, "- Fix: [pasted: panic]"},
		{formats.WhatsNext, checkpoint.Item{Section: checkpoint.Rules, Text: "Push", Origin: checkpoint.FromImport}, "- Push (from import)"},
		{formats.Handoff, checkpoint.Item{Section: checkpoint.Next, Field: "json", Text: "[1]"}, `"[1]"`},
	} {
		testbed.Has(t, export(t, c.format, formats.Source{Checkpoint: &checkpoint.Checkpoint{Items: []checkpoint.Item{c.item}}}), c.want)
	}
}

func TestAShortValueStaysOnItsLabelsLine(t *testing.T) {
	notes := []checkpoint.Note{{Category: "pattern", Text: "Batch the inserts"}}
	testbed.Has(t, export(t, formats.Learnings, formats.Source{Notes: notes}), "- **Description:** Batch the inserts\n")
}

func TestAHandoffNamesTheSchemaOfItsCode(t *testing.T) {
	saved := &checkpoint.Checkpoint{Code: &checkpoint.Code{SchemaHash: "9f2c"}}
	testbed.Has(t, export(t, formats.Handoff, formats.Source{Checkpoint: saved}), `"schemaHash": "9f2c"`)
}

func TestTheCurrentTaskFollowsTheWork(t *testing.T) {
	finished := []checkpoint.Task{{ID: "1", Status: checkpoint.Completed}}
	open := []checkpoint.Task{{ID: "2", Status: checkpoint.Pending}, {ID: "3", Status: checkpoint.InProgress}}
	for want, saved := range map[string]*checkpoint.Checkpoint{
		`"taskId": "3"`:           {Tasks: open},
		`"status": "completed"`:   {Tasks: finished},
		`"status": "in_progress"`: {Tasks: finished, Items: []checkpoint.Item{{Section: checkpoint.Next, Text: "Tag"}}},
		`"status": "paused"`:      {Tasks: open, Meta: checkpoint.Meta{Trigger: checkpoint.TriggerEnd}},
	} {
		current, _, _ := strings.Cut(export(t, formats.JSON, formats.Source{Checkpoint: saved}), `"ckpt":`)
		testbed.Has(t, current, want)
	}
}

func TestARouteThatTakesInItsOwnExportKeepsItsHistory(t *testing.T) {
	saved := &checkpoint.Checkpoint{Meta: checkpoint.Meta{ID: "cp-1", Created: noon, Summary: strings.Repeat("é", 300)}}
	source := formats.Source{Checkpoint: saved, Recent: []checkpoint.Meta{saved.Meta}, Count: 1}
	first := export(t, formats.Route, source)
	testbed.Has(t, first, `summary_ref: "`+strings.Repeat("é", 200)+`"`)
	var err error
	if saved.Carried, err = read(t, first).Carried(true, &redact.Redactor{}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(first, export(t, formats.Route, source)); diff != "" {
		t.Error(diff)
	}
}

func TestAFormIsNamedInAnyCase(t *testing.T) {
	for name, want := range map[string]formats.Format{"JSON": formats.JSON, "whats-next": formats.WhatsNext, "xml": ""} {
		if got, err := formats.Named(name); got != want || (err != nil) != (want == "") {
			t.Errorf("%q is %q, %v", name, got, err)
		}
	}
}

func TestPathsStayInTheirFolder(t *testing.T) {
	meta := checkpoint.Meta{AgentID: "../a", Created: noon}
	meta.Route = "../../x"
	for format, want := range map[formats.Format]string{
		formats.Route: ".autonomous/context/routes/..%2F..%2Fx.md",
		formats.JSON:  ".ai/memory/checkpoints/checkpoint-..%2Fa-1772625600000.json",
	} {
		if got := format.Path(meta); got != want {
			t.Errorf("%s is at %s", format, got)
		}
	}
}

// BenchmarkForms uses a checkpoint of the usual size, about 200 items, and one of ten times that.
func BenchmarkForms(b *testing.B) {
	for _, size := range []int{30, 300} {
		source := generated(1, size)
		for _, name := range formats.Names() {
			text := export(b, formats.Format(name), source)
			b.Run(fmt.Sprintf("export/%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					export(b, formats.Format(name), source)
				}
			})
			b.Run(fmt.Sprintf("import/%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					read(b, text)
				}
			})
		}
	}
}
