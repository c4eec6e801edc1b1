package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/harness/agents"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/session/rank"
)

var budgets = []int{600, 2000, 5000}

type ratio struct{ hit, of int }

func (r *ratio) add(hit bool) { r.hit, r.of = r.hit+int(yes(hit)), r.of+1 }

func (r ratio) String() string {
	return fmt.Sprintf("%.1f%% (%d/%d)", 100*float64(r.hit)/float64(max(r.of, 1)), r.hit, r.of)
}

// tally counts the facts that briefs hold, and the stale items that they assert.
type tally struct{ recall, stale ratio }

func (t *tally) add(c *cut, text string) {
	var all, asserted []string
	heading := ""
	for line := range strings.Lines(strings.ToLower(text)) {
		if name, found := strings.CutPrefix(line, "## "); found {
			heading = strings.TrimSpace(name)
		}
		if all = append(all, line); heading != string(checkpoint.Done) && heading != string(checkpoint.Conversation) {
			asserted = append(asserted, line)
		}
	}
	for _, f := range c.Facts {
		t.recall.add(slices.ContainsFunc(all, f.in))
	}
	for _, f := range c.Stale {
		t.stale.add(slices.ContainsFunc(asserted, f.in))
	}
}

// render returns the brief that a hook would give after a compaction.
func render(items []checkpoint.Item, budget int) string {
	const id = "cp-20270102-091500-3fa9c1"
	b, _ := brief.Render(brief.Input{ // Only a user's template can fail.
		Title: "Checkpoint " + id + " (this session, just now)", More: brief.More(id), Items: items, Summarised: true,
	}, brief.Options{Budget: budget})
	return b.Text
}

// measure prints recall and stale items at each budget, beside those of plain quoting, and the precision of headings.
func measure(out io.Writer, samples []*sample, modelOf func(*sample) rank.Model) {
	ranked, plain := make([]tally, len(budgets)), make([]tally, len(budgets))
	var kinds kindTally
	cuts := 0
	for _, s := range samples {
		s.atCuts(modelOf(s), false, func(c *cut, state *session.State) {
			items := brief.Distill(state, brief.Tree{Root: state.Dir, AgentFolders: agents.Folders()}, policy.DefaultLayers())
			for i, budget := range budgets {
				ranked[i].add(c, render(items, budget))
				plain[i].add(c, quotePlainly(s.events[:c.events], items, budget))
			}
			if cuts++; c == s.Cuts[len(s.Cuts)-1] {
				kinds.add(s, state)
			}
		})
	}
	fmt.Fprintf(out, "%d sessions, %d cuts\n", len(samples), cuts)
	for i, budget := range budgets {
		fmt.Fprintf(out, "%d tokens: recall %v, stale %v; plain quoting: recall %v, stale %v\n",
			budget, ranked[i].recall, ranked[i].stale, plain[i].recall, plain[i].stale)
	}
	fmt.Fprintf(out, "under Rules and labelled so: %v; of labelled rules, under Rules: %v\n", kinds.rules, kinds.found)
	fmt.Fprintf(out, "taken for decisions and labelled so: %v\n", kinds.decisions)
}

// kindTally counts the sentences that the model takes for rules and for decisions, and how many are labelled as such.
type kindTally struct{ rules, found, decisions ratio }

func (t *kindTally) add(s *sample, state *session.State) {
	for i := range state.Messages {
		for _, sentence := range state.Messages[i].Sentences {
			asserted, labelled := sentence.Rule && sentence.DoubtedBy == 0, s.isRule(sentence.Text)
			if asserted {
				t.rules.add(labelled)
			}
			if labelled && state.Messages[i].Kind.ByUser() {
				t.found.add(asserted)
			}
			if sentence.Odds(rank.Decision) >= session.SureOdds {
				t.decisions.add(anyIn(s.Decisions, sentence.Text))
			}
		}
	}
}
