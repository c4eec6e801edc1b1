// Command scopes prints each sentence of a corpus that would widen, limit or lift a rule, so that it can be judged.
// Run it in the repository's root, since it takes the owners' parts from tools/fit.
//
// Few people name a rule's place, so -placed also tries each short prompt with "in this repo" at its start or end.
// What is widened then and is no standing instruction shows how a request can be misread.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"ckpt/internal/harness/agents"
	"ckpt/internal/redact"
	"ckpt/internal/session"
	"ckpt/internal/session/scope"
	"ckpt/internal/transcript"
)

func main() {
	corpus := flag.String("corpus", "", "the `folder` of sessions, with their index.tsv")
	sealed := flag.Bool("sealed", false, "read the sealed owners instead of the others")
	placed := flag.Bool("placed", false, `add "in this repo" to each prompt of one sentence`)
	flag.Parse()
	if err := run(os.Stdout, *corpus, *sealed, *placed); err != nil {
		fmt.Fprintln(os.Stderr, "scopes:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, corpus string, sealed, placed bool) error {
	owners, err := os.ReadFile(filepath.Join("tools", "fit", "owners.tsv"))
	if err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(corpus, "index.tsv"))
	if err != nil {
		return err
	}
	j := &judge{out: out, placed: placed, seen: map[string]bool{}}
	for row := range strings.Lines(string(index)) {
		name, repository, _ := strings.Cut(row, "\t")
		owner, _, _ := strings.Cut(repository, "/")
		if name == "file" || sealed != strings.Contains(strings.ToLower(string(owners)), "\n"+strings.ToLower(owner)+"\tsealed") {
			continue
		}
		path := filepath.Join(corpus, name)
		agent, err := transcript.Identify(path, agents.All())
		if err == nil {
			_, err = transcript.Reader{Agent: agent, Clean: new(redact.Redactor).Clean, Final: true, Skim: true}.Read(path, &transcript.Position{}, j)
		}
		if err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(out, "%d distinct prompts: %d sentences widen a rule, %d give one for a task, and %d would lift one that they fit\n",
		j.prompts, j.widened, j.limited, j.lifts)
	return err
}

type judge struct {
	out    io.Writer
	placed bool
	seen   map[string]bool

	prompts, widened, limited, lifts int
}

func (*judge) Restart() {}

func (j *judge) Apply(e session.Event) {
	if !e.ByUser() || j.seen[e.Text] {
		return
	}
	j.seen[strings.Clone(e.Text)] = true
	m := read(e)
	if j.placed && m != nil {
		const longest = 200
		if m.Length > 1 || len(e.Text) > longest || strings.Contains(e.Text, "?") {
			return
		}
		if e.Text = strings.TrimRight(e.Text, ".! \n"); j.prompts%2 == 0 {
			e.Text += " in this repo."
		} else {
			e.Text = "In this repo, " + e.Text + "."
		}
		m = read(e)
	}
	if m == nil {
		return
	}
	j.prompts++
	for _, rule := range m.WideRules() {
		j.widened++
		fmt.Fprintf(j.out, "%s\t%s\n", rule.Scope, rule.Text)
	}
	for _, s := range m.Sentences {
		if s.Rule && scope.NamesTask(s.Text) {
			j.limited++
			fmt.Fprintf(j.out, "%s\t%s\n", scope.Task, s.Text)
		}
	}
	for sentence := range m.Lifts {
		j.lifts++
		fmt.Fprintf(j.out, "lift\t%s\n", sentence.Text)
	}
}

func read(e session.Event) *session.Message {
	var state session.State
	if state.Apply(e); len(state.Messages) == 0 {
		return nil
	}
	return &state.Messages[len(state.Messages)-1]
}
