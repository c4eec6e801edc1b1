package session_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/session"
)

func apply(events ...session.Event) *session.State {
	s := &session.State{}
	for _, e := range events {
		s.Apply(e)
	}
	return s
}

func prompt(text string) session.Event { return session.Event{Kind: session.Prompt, Text: text} }
func edit(path string) session.Event   { return session.Event{Kind: session.Edit, Subject: path} }

func run(command string, outcome session.Outcome, output string) session.Event {
	return session.Event{Kind: session.Command, Subject: command, Outcome: outcome, Text: output}
}

func tasks(kind session.Kind, statuses ...checkpoint.TaskStatus) session.Event {
	e := session.Event{Kind: kind}
	for i, status := range statuses {
		e.Tasks = append(e.Tasks, checkpoint.Task{Title: strings.Repeat("x", i+1), Status: status, Phase: "build"})
	}
	return e
}

func TestProgress(t *testing.T) {
	fails := func(took string) session.Event { return run("go test", session.Failed, "--- FAIL: TestA ("+took+")") }
	done, open := checkpoint.Completed, checkpoint.Pending
	for name, c := range map[string]struct {
		events []session.Event
		want   session.Progress
	}{
		"usage": {[]session.Event{
			{Kind: session.Usage, Tokens: 90, Spent: 90, Window: 200}, {Kind: session.Usage, Spent: 5},
			{Kind: session.Usage, Tokens: 7, Spent: 7, Subagent: true},
		}, session.Progress{Tokens: 90, Window: 200, Consumed: 102}},
		"compaction": {[]session.Event{
			{Kind: session.Usage, Tokens: 90}, {Kind: session.Compaction, Tokens: 10},
		}, session.Progress{Tokens: 10, Compactions: 1}},
		"commits": {[]session.Event{
			run("git commit -m a", session.Succeeded, ""), run("git commit -m b", session.Failed, "nothing to commit"),
			run("echo git commit", session.Succeeded, ""),
		}, session.Progress{Commits: 1, Work: 3}},
		"a third failure, then a fix": {[]session.Event{
			fails("1s"), fails("2s"), fails("3s"), fails("4s"),
			edit("a"), run("go test", session.Succeeded, ""), run("go test", session.Succeeded, ""),
		}, session.Progress{Wear: 1, Fixes: 1, Edits: 1, Work: 7}},
		"a failure in three turns": {[]session.Event{
			prompt("Fix it."), fails("1s"), fails("2s"), prompt("Again."), fails("3s"), prompt("Once more."), fails("4s"), fails("5s"),
		}, session.Progress{Prompts: 3, Wear: 1, Stuck: 1, Work: 8}},
		"a repeated correction": {[]session.Event{
			prompt("Never use mocks."), prompt("Never use mocks!"),
		}, session.Progress{Prompts: 2, Wear: 1, Stuck: 1, Work: 2}},
		"tasks and phases": {[]session.Event{
			tasks(session.TaskList, done, open), tasks(session.TaskList, done, open), tasks(session.TaskChange, done, done),
		}, session.Progress{TasksDone: 2, PhasesDone: 1, Work: 3}},
		"files of the project": {[]session.Event{{
			Kind: session.Noted, Phases: []string{"build"}, Tasks: tasks(0, done).Tasks,
			Items: []checkpoint.Item{
				{Section: checkpoint.Next, Text: "a", Origin: checkpoint.FromFile},
				{Section: checkpoint.Done, Text: "b", Origin: checkpoint.FromFile},
			},
		}}, session.Progress{TasksDone: 1, PhasesDone: 1, Thoughts: 1, Work: 1}},
		"a rewind": {[]session.Event{
			prompt("a"), edit("a"), {Kind: session.Rewind, Turns: 5},
		}, session.Progress{Prompts: 1, Edits: 1, Work: 3}},
	} {
		if diff := cmp.Diff(c.want, apply(c.events...).Progress); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestFilesAndChecks(t *testing.T) {
	s := apply(session.Event{Kind: session.Setting, Dir: "/a"}, edit("x.go"), edit("y.go"), edit("/a/x.go"), edit("./x.go"))
	if all, late := s.FilesSince(0), s.FilesSince(2); all != 2 || late != 1 || s.LastCheck() != nil {
		t.Errorf("%d files, %d of them lately, check %v", all, late, s.LastCheck())
	}
	s.Apply(run("cd app && CI=1 npm test | tail", session.Succeeded, "1 failed"))
	s.Apply(edit("z.go"))
	if diff := cmp.Diff(&checkpoint.Check{Command: "npm test", EditedSince: true}, s.LastCheck()); diff != "" {
		t.Error(diff)
	}
}

func texts(s *session.State) (all []string) {
	for _, item := range distill(s) {
		all = append(all, item.Text)
	}
	return all
}

func TestRestartKeepsWhatNoTranscriptHolds(t *testing.T) {
	held := func(kind session.Kind, text string) session.Event {
		return session.Event{Kind: kind, Items: []checkpoint.Item{{Section: checkpoint.Decisions, Text: text, Explicit: true}}}
	}
	s := apply(held(session.Inherited, "inherited"), prompt("Never guess."), edit("a"), held(session.Noted, "written"))
	s.Restart()
	if got := texts(s); !slices.Equal(got, []string{"inherited", "written"}) || s.Progress != (session.Progress{Work: 1}) {
		t.Errorf("items %q, progress %+v", got, s.Progress)
	}
}

func TestConcludeTakesTheLastMessageOnce(t *testing.T) {
	const message = "I added the export to the reports page."
	work := []session.Event{prompt("Add an export"), edit("/a/x.go")}
	late, early := apply(work...), apply(append(work, session.Event{Kind: session.Prose, Text: message})...)
	late, early = late.Concluded(message+"\n", false, time.Time{}), early.Concluded(message, false, time.Time{})
	if late.Progress != early.Progress || !slices.Equal(texts(late), texts(early)) || !slices.Contains(texts(late), message) {
		t.Errorf("%q and %q", texts(late), texts(early))
	}
	stopped := apply(work...).Concluded("", true, time.Time{})
	if got := texts(stopped); !slices.Contains(got, "The turn was interrupted, after editing x.go.") {
		t.Errorf("%q", got)
	}
}

func TestForgottenTextLeavesTheState(t *testing.T) {
	transcript := []session.Event{prompt("Rename the zebra module. It holds the quagga tables."), {Kind: session.Prose, Text: "Never guess."}}
	var gone forget.Set
	gone.Add(forget.LineOf("zebra", true), time.Time{})
	cleaned, refolded := apply(transcript...), apply(transcript[0].Without(gone), transcript[1].Without(gone))
	cleaned.Forget(gone)
	for _, s := range []*session.State{cleaned, refolded} {
		if got := texts(s); !slices.Equal(got, []string{"… It holds the quagga tables.", "The agent has replied, and did nothing after that.", "Never guess."}) {
			t.Errorf("the state holds %q", got)
		}
	}
}
