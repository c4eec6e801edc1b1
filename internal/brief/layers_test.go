package brief_test

import (
	"strings"
	"testing"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

func TestStrategies(t *testing.T) {
	long := "useful " + strings.Repeat("words that go on. ", 30) + "end"
	items := []checkpoint.Item{
		{Section: checkpoint.Done, Text: long, Layer: checkpoint.Useful, Explicit: true},
		{Section: checkpoint.Done, Text: "important " + strings.Repeat("other words. ", 22), Layer: checkpoint.Important, Score: 9},
		{Section: checkpoint.Done, Text: "critical", Layer: checkpoint.Critical, Score: -9},
	}
	for _, c := range []struct{ strategy, has, lacks string }{
		{policy.Trim, "- important", long},
		{policy.Keep, long, "- important"},
		{"DROP", "- important", "- useful"},
	} {
		layers := policy.DefaultLayers()
		layers.Useful.Strategy = c.strategy
		b, err := brief.Render(input(items...), brief.Options{Budget: 230, Layers: layers})
		if err != nil || !strings.Contains(b.Text, "- critical") || !strings.Contains(b.Text, c.has) || strings.Contains(b.Text, c.lacks) {
			t.Errorf("%s: error %v:\n%s", c.strategy, err, b.Text)
		}
	}
}

func TestPatternsMoveLinesBetweenLayers(t *testing.T) {
	layers := policy.DefaultLayers()
	layers.Critical.Patterns, layers.Ephemeral.Patterns = []string{`ACME-\d+`}, []string{"scratch"}
	s := &session.State{}
	if err := s.Use(layers.Patterns()); err != nil {
		t.Fatal(err)
	}
	s.Apply(session.Event{Kind: session.Prompt, Text: "Never keep scratch notes. Add the report."})
	s.Apply(session.Event{Kind: session.Prose, Text: "Let me look at acme-77."})
	s.Apply(session.Event{Kind: session.Edit, Subject: tree + "/scratch.txt"})
	work(s, 0, 200)
	items := brief.Distill(s, brief.Tree{Root: tree}, layers)
	expect(t, render(t, items, 150).Text, true, "any", "Let me look at acme-77.")
	for _, item := range items {
		if strings.Contains(item.Text, "scratch") {
			t.Errorf("an ephemeral line is in the checkpoint: %+v", item)
		}
	}
}

func TestClassify(t *testing.T) {
	layers := policy.DefaultLayers()
	layers.Critical.Patterns = []string{"tenant"}
	for want, pairs := range map[checkpoint.Layer][][2]string{
		checkpoint.Critical:  {{"keyDecisions", "[]"}, {"notes", "the tenant id is 7"}},
		checkpoint.Important: {{"next_steps", "[]"}},
		checkpoint.Useful:    {{"colours", "[]"}, {"template", "{}"}},
		checkpoint.Ephemeral: {{"debugOutput", "..."}},
	} {
		for _, pair := range pairs {
			if got := brief.Classify(pair[0], pair[1], layers); got != want {
				t.Errorf("%q is %s, want %s", pair, got, want)
			}
		}
	}
}
