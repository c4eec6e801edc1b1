// Handoffs measures the writer without calling a model itself. It writes out the prompts that ckpt builds for
// the cases that tools/fit gives, and makes each case's brief once its answers are there.
//
//	go run ./tools/handoffs -cases DIR -work DIR [-rounds N] [-turns N]
//
// For each CASE.ROUND.prompt in the work folder, put a model's answer in CASE.ROUND.answer and run it again,
// until every case has its brief in CASE.txt.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/brief"
	"ckpt/internal/brief/writer"
	"ckpt/internal/harness/agents"
	"ckpt/internal/policy"
	"ckpt/internal/redact"
	"ckpt/internal/session"
	"ckpt/internal/transcript"
)

const budget = 600

func main() {
	log.SetFlags(0)
	cases := flag.String("cases", "", "folder of CASE/transcript.jsonl.gz")
	work := flag.String("work", "", "folder for prompts, answers and briefs")
	rounds := flag.Int("rounds", 1, "how often the brief is written, at even steps through the session")
	turns := flag.Int("turns", 0, "how many turns follow the last writing")
	flag.Parse()
	paths, _ := filepath.Glob(filepath.Join(*cases, "*", "transcript.jsonl.gz"))
	if len(paths) == 0 || *work == "" || *rounds < 1 {
		log.Fatal("usage: handoffs -cases DIR -work DIR [-rounds N] [-turns N]")
	}
	for _, path := range paths {
		if err := advance(path, filepath.Join(*work, filepath.Base(filepath.Dir(path))), *rounds, *turns); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

type recording []session.Event

func (r *recording) Apply(e session.Event) { *r = append(*r, e) }
func (r *recording) Restart()              { *r = nil }

// advance takes a case as far as its answers go.
func advance(path, name string, rounds, turns int) error {
	agent, agentErr := transcript.Identify(path, agents.All())
	redactor, err := redact.New(nil)
	if err = errors.Join(err, agentErr); err != nil {
		return err
	}
	var events recording
	if _, err := (transcript.Reader{Agent: agent, Clean: redactor.Clean, Final: true}).Read(path, &transcript.Position{}, &events); err != nil {
		return err
	}
	state, folded, last := &session.State{}, 0, before(events, turns)
	foldTo := func(end int) {
		for ; folded < end; folded++ {
			state.Apply(events[folded])
		}
	}
	for round := 1; round <= rounds; round++ {
		foldTo(last * round / rounds)
		if answered, err := write(state, fmt.Sprintf("%s.%d", name, round), redactor); err != nil || !answered {
			return err
		}
	}
	foldTo(len(events))
	const id = "cp-20270102-091500-3fa9c1"
	b, err := brief.Render(brief.Input{
		Title: "Checkpoint " + id + " (this session, just now)", More: brief.More(id), Summarised: true,
		Items: brief.Distill(state, brief.Tree{Root: state.Dir, AgentFolders: agents.Folders()}, policy.DefaultLayers()),
	}, brief.Options{Budget: budget})
	return errors.Join(err, os.WriteFile(name+".txt", []byte(b.Text), 0o600))
}

// before returns the number of events that come before the last turns.
func before(events []session.Event, turns int) int {
	for i, e := range slices.Backward(events) {
		if turns == 0 {
			return i + 1
		}
		if e.Kind == session.Prompt && !e.Queued {
			turns--
		}
	}
	return 0
}

// write applies one round's answer, or else leaves its prompt. A reply that is refused changes nothing, as in use.
func write(state *session.State, name string, redactor *redact.Redactor) (answered bool, err error) {
	prompt, err := writer.Prompt(state, brief.Tree{Root: state.Dir, AgentFolders: agents.Folders()}, policy.DefaultLayers(), budget)
	if err != nil || prompt == "" {
		return true, err
	}
	answer, err := os.ReadFile(name + ".answer")
	if errors.Is(err, fs.ErrNotExist) {
		return false, os.WriteFile(name+".prompt", []byte(prompt), 0o600)
	}
	if items, err := writer.Read(redactor.Clean(string(answer)), prompt, state); err == nil {
		state.Apply(session.Event{Kind: session.Condensed, Items: items, Through: state.Mark()})
	}
	return true, err
}
