package forget_test

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/testbed/expect"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func setOf(lines ...forget.Line) (set forget.Set) {
	for _, line := range lines {
		set.Add(line, noon)
	}
	return set
}

func TestCut(t *testing.T) {
	set := setOf(forget.LineOf("Run tests", false), forget.LineOf("改用旧的接口", false), forget.LineOf("quokka", true),
		forget.LineOf("See main.go for the rest", false), forget.LineOf("Asked earlier: Port the old importer", false))
	for text, want := range map[string]string{
		"Plan:\n- run tests\n- ship":                        "Plan:\n…\n- ship",
		"Never run tests in production":                     "Never run tests in production",
		"好。我们改用旧的接口吧。再见":                                    "好。…再见",
		"One. A **Quokka**, here. Two.":                     "One. … Two.",
		"Good. See [main.go](/src/main.go:3) for the rest.": "Good. …",
		"Port the old importer. Then rest.":                 "… Then rest.",
	} {
		expect.Equal(t, set.Cut(text), want)
		expect.Equal(t, set.Since(noon.Add(time.Millisecond)).Cut(text), text)
	}
}

func TestAnItemKeepsValidSpans(t *testing.T) {
	item := checkpoint.Item{
		Text:  "A quokka. Steps: one; a quokka; three",
		Spans: []checkpoint.Span{{To: 9}, {From: 10, To: 16}, {From: 17, To: 20, Lead: 1}, {From: 22, To: 30, Lead: 2}, {From: 32, To: 37, Lead: 3, Pasted: true}},
	}
	left, stays := setOf(forget.LineOf("quokka", true)).Item(item)
	expect.Equal(t, stays, true)
	expect.Equal(t, left.Quote(nil), "… Steps: one … [pasted: three]")
	expect.Equal(t, left.Sentences()[2].Lead, 2)
}

func TestWrittenLinesGoIfTheyMayTellOfIt(t *testing.T) {
	set := setOf(forget.LineOf("quokka", true))
	for created, want := range map[time.Time]int{noon.Add(-time.Hour): 0, noon.Add(time.Hour): 1} {
		saved := &checkpoint.Checkpoint{Meta: checkpoint.Meta{Created: created}, Items: []checkpoint.Item{{Kind: checkpoint.KindHandoff, Text: "A small wallaby"}}}
		clean, _ := set.Checkpoint(saved)
		expect.Equal(t, len(clean.Items), want)
	}
}

func TestJSONKeepsAllElse(t *testing.T) {
	got := forget.JSON([]byte(`{ "a": 1.10, "b": "Say \"hi\". A quokka.", "c": "\u0041" }`), setOf(forget.LineOf("quokka", true)).Cut)
	expect.Equal(t, string(got), `{ "a": 1.10, "b": "Say \"hi\". …", "c": "\u0041" }`)
	got = forget.JSON([]byte(`{"account": [7, -48151623, 481516234]}`), setOf(forget.LineOf("48151623", true)).Cut)
	expect.Equal(t, string(got), `{"account": [7, "…", 481516234]}`)
}

func TestFindTakesWhatABriefShows(t *testing.T) {
	survey, collect := forget.NewSurvey()
	collect.Cut("Done. It is done now. Use `pnpm` for all installs.\nSteps:\nbuild it\nship it\nShip it on Friday.\nTestQuokka\n3. Close the old pane\n4. Close the old pane\nopen(pane)\nclose(pane)")
	collect.Part("make deploy")
	collect.Item(checkpoint.Item{Origin: checkpoint.FromTool, Text: "`make deploy` fails"})
	for copied, want := range map[string][]string{
		"- Agent: Done. … Use pnpm for all installs.":   {"Done.", "Use `pnpm` for all installs."},
		"Earlier: [pasted: Steps: build it; ship it] …": {"Steps:", "build it", "ship it"},
		"- `make deploy` fails":                         {"`make deploy` fails", "make deploy"},
		"- Agent: 3. Close the old pane":                {"3. Close the old pane", "4. Close the old pane"},
		`- Agent: open(pane)\nclose(pane)`:              {"close(pane)", "open(pane)"},
		"quokka":                                        {"TestQuokka"},
		"Use npm for all installs":                      nil,
	} {
		expect.Equal(t, survey.Find(copied).Sentences, want)
	}
}

func TestAnItemShowsWhereItIsCut(t *testing.T) {
	set := setOf(forget.LineOf("quokka", true), forget.LineOf("the cat. Walk the", false))
	spans := []checkpoint.Span{{To: 13}, {From: 14, To: 27}, {From: 28, To: 37}}
	for text, want := range map[string]string{
		"Feed the hen. Walk the dog. Then nap.…": "Feed the hen. Walk the dog. Then nap.…",
		"Feed the hen. Walk the dog. A quokka.":  "Feed the hen. Walk the dog. …",
		"Feed the hen. See a quokka. Then nap.…": "Feed the hen. … Then nap. …",
		"Feed the cat. Walk the dog. Then nap.":  "… Then nap.",
	} {
		left, _ := set.Item(checkpoint.Item{Text: text, Spans: spans})
		expect.Equal(t, left.Text, want)
	}
}

func TestAnEmptySetChangesNothing(t *testing.T) {
	saved := &checkpoint.Checkpoint{Items: []checkpoint.Item{{Kind: checkpoint.KindHandoff, Text: "A small wallaby"}}}
	clean, changed := forget.Set{}.Checkpoint(saved)
	expect.Equal(t, clean.Items, saved.Items)
	expect.Equal(t, changed, false)
}

func TestWhatAForgottenSessionGaveGoes(t *testing.T) {
	set := forget.Set{Provenances: checkpoint.ProvenanceSet{}}
	set.Provenances.Add("first")
	first, second := checkpoint.ProvenanceOf(checkpoint.Meta{Session: "first"}), checkpoint.ProvenanceOf(checkpoint.Meta{Session: "second"})
	saved := &checkpoint.Checkpoint{Items: []checkpoint.Item{{Text: "Feed the hen.", Provenance: first}, {Text: "Walk the dog.", Provenance: second}}}
	saved.Check = &checkpoint.Check{Command: "make test", Provenance: first}
	clean, changed := set.Checkpoint(saved)
	expect.Equal(t, clean.Items, saved.Items[1:])
	expect.Equal(t, clean.Check, (*checkpoint.Check)(nil))
	expect.Equal(t, changed, true)
}

func TestARetypedLineIsSaidAnew(t *testing.T) {
	set, stamp := setOf(forget.LineOf("quokka", true)), noon.Add(-time.Second)
	set.AddRetyped(stamp.UnixNano(), noon)
	expect.Equal(t, set.Since(stamp).Holds("A quokka."), false)
	expect.Equal(t, set.Since(stamp.Add(-time.Second)).Holds("A quokka."), true)
}
