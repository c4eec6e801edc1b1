// Command pairs measures, on labelled pairs of consecutive sessions, how well ckpt decides whether
// the second continues the first. README.md describes the labels.
package main

import (
	_ "embed" // For go:embed.
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/harness/agents"
	"ckpt/internal/policy"
	"ckpt/internal/redact"
	"ckpt/internal/session"
	"ckpt/internal/transcript"
)

//go:embed labels.tsv
var labels string

func main() {
	corpus := flag.String("corpus", "", "the `folder` of sessions, as NAME.jsonl.gz")
	part := flag.String("part", "tuning", "tuning or sealed")
	flag.Parse()
	if err := measure(os.Stdout, *corpus, *part); err != nil {
		fmt.Fprintln(os.Stderr, "pairs:", err)
		os.Exit(1)
	}
}

// tally counts the cases of one kind, and those of them that were judged wrongly.
type tally struct{ wrong, all int }

func (t *tally) add(wrong bool) {
	if t.all++; wrong {
		t.wrong++
	}
}

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.wrong, t.all) }

// mistakes holds both kinds of error for one way to start.
type mistakes struct{ dropped, kept tally }

func (m *mistakes) add(continues, judged bool) {
	if continues {
		m.dropped.add(!judged)
	} else {
		m.kept.add(judged)
	}
}

func measure(out io.Writer, corpus, part string) error {
	var started, cleared mistakes
	var halves, unfinished, finished tally
	for line := range strings.Lines(labels) {
		row := strings.Fields(line)
		if row[0] != part || row[3] == "unsure" {
			continue
		}
		first, firstErr := read(corpus, row[1])
		second, secondErr := read(corpus, row[2])
		if err := errors.Join(firstErr, secondErr); err != nil {
			return err
		}
		items, stage := fold(first)
		started.add(row[3] == "continues", continues(items, second, false))
		cleared.add(row[3] == "continues", continues(items, second, stage != checkpoint.Committed))
		if row[4] == "finished" {
			finished.add(!checkpoint.Work{Stage: stage}.Finished())
		} else {
			unfinished.add(checkpoint.Work{Stage: stage}.Finished())
		}
		if before, after, long := halve(second); long {
			items, stage := fold(before)
			halves.add(!continues(items, after, stage != checkpoint.Committed))
		}
	}
	if finished.all+unfinished.all == 0 {
		return fmt.Errorf("no pair is in the part %q; give tuning or sealed", part)
	}
	fmt.Fprintf(out, "New start: continued work dropped %v, other work kept %v\n", started.dropped, started.kept)
	fmt.Fprintf(out, "After /clear: continued work dropped %v, other work kept %v\n", cleared.dropped, cleared.kept)
	fmt.Fprintf(out, "One session cleared at its middle prompt (not labelled): dropped %v\n", halves)
	fmt.Fprintf(out, "Unfinished work taken for finished %v, finished work taken for open %v\n", unfinished, finished)
	return nil
}

type events []session.Event

func (all *events) Apply(e session.Event) { *all = append(*all, e) }
func (all *events) Restart()              { *all = nil }

func read(corpus, name string) (all events, err error) {
	path := filepath.Join(corpus, name+".jsonl.gz")
	agent, err := transcript.Identify(path, agents.All())
	if err == nil {
		_, err = transcript.Reader{Agent: agent, Clean: new(redact.Redactor).Clean, Final: true}.Read(path, &transcript.Position{}, &all)
	}
	return all, err
}

// fold returns what a session's last checkpoint holds.
func fold(all events) ([]checkpoint.Item, checkpoint.Stage) {
	state := &session.State{}
	for _, e := range all {
		state.Apply(e)
	}
	state = state.Concluded("", state.Turn.Spoke == 0, state.Progress.Updated)
	items := brief.Distill(state, brief.Tree{AgentFolders: agents.Folders()}, policy.DefaultLayers())
	return items, policy.StageOf(state, items)
}

// continues plays a session that starts with a background, and judges it before each prompt until that is final.
func continues(background []checkpoint.Item, all events, expected bool) bool {
	state := &session.State{}
	state.Apply(session.Event{Kind: session.Inherited, Items: background})
	for _, e := range all {
		if state.Apply(e); e.Kind == session.Prompt {
			if judged, final := policy.Continues(state, policy.Background{Expected: expected}); final {
				return judged
			}
		}
	}
	judged, _ := policy.Continues(state, policy.Background{Expected: expected})
	return judged
}

// halve cuts a session of four prompts or more before the middle one. The second half still knows its folder.
func halve(all events) (before, after events, long bool) {
	const leastPrompts = 4
	var prompts []int
	for i, e := range all {
		if e.Kind == session.Prompt && !e.Queued {
			prompts = append(prompts, i)
		}
	}
	if len(prompts) < leastPrompts {
		return nil, nil, false
	}
	before, after = all[:prompts[len(prompts)/2]], all[prompts[len(prompts)/2]:]
	settings := slices.DeleteFunc(slices.Clone(before), func(e session.Event) bool { return e.Kind != session.Setting })
	return before, append(settings, after...), true
}
