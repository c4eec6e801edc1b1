// Package transcripttest helps tests to read transcripts and to state the events that they expect.
package transcripttest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/harness"
	"ckpt/internal/redact"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript"
)

// Follower reads a transcript again and again, as hooks do, and keeps its events.
type Follower struct {
	transcript.Reader
	Position transcript.Position
	Events   []session.Event
	Restarts int
}

// Follow returns a Follower that redacts as the product does.
func Follow(agent harness.Agent) *Follower {
	return &Follower{Reader: transcript.Reader{Agent: agent, Clean: new(redact.Redactor).Clean}}
}

// Apply notes an event. Each tool call and the wait for it are left out, since its result follows at once.
func (f *Follower) Apply(event session.Event) {
	if event.Kind == session.ToolCall || event.Job == session.Awaited {
		return
	}
	f.Events = append(f.Events, event)
}

// Restart implements transcript.Sink.
func (f *Follower) Restart() { f.Events, f.Restarts = nil, f.Restarts+1 }

// Sync reads what is new, then saves and loads the position.
func (f *Follower) Sync(t testing.TB, path string) transcript.Result {
	t.Helper()
	result, err := f.Read(path, &f.Position, f)
	expect.OK(t, err)
	saved, err := json.Marshal(f.Position)
	expect.OK(t, err)
	f.Position = transcript.Position{}
	expect.OK(t, json.Unmarshal(saved, &f.Position))
	return result
}

// Events returns those of one pass over a transcript.
func Events(t testing.TB, agent harness.Agent, path string) []session.Event {
	t.Helper()
	follower := Follow(agent)
	follower.Sync(t, path)
	return follower.Events
}

// Decode returns the events of a transcript with these lines, and checks that they are the same
// when each line is read by itself.
func Decode(t testing.TB, agent harness.Agent, lines ...string) []session.Event {
	t.Helper()
	path, follower := filepath.Join(t.TempDir(), "session.jsonl"), Follow(agent)
	for _, line := range lines {
		Append(t, path, line+"\n")
		follower.Sync(t, path)
	}
	events := Events(t, agent, path)
	if diff := cmp.Diff(events, follower.Events); diff != "" {
		t.Errorf("one pass (-) differs from line by line (+):\n%s", diff)
	}
	return events
}

// Append adds text to a file, creating it and its folder if need be.
func Append(t testing.TB, path, text string) {
	t.Helper()
	expect.OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	expect.OK(t, err)
	_, err = file.WriteString(text)
	expect.OK(t, err)
	expect.OK(t, file.Close())
}

// Only returns the events of the given kinds.
func Only(events []session.Event, kinds ...session.Kind) []session.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e session.Event) bool { return !slices.Contains(kinds, e.Kind) })
}

// Except returns the events of other kinds than those given.
func Except(events []session.Event, kinds ...session.Kind) []session.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e session.Event) bool { return slices.Contains(kinds, e.Kind) })
}

// Expect compares the events' descriptions with want.
func Expect(t testing.TB, events []session.Event, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, Describe(events)); diff != "" {
		t.Errorf("events (-want +got):\n%s", diff)
	}
}

var (
	kinds = []string{
		session.Setting: "setting", session.Prompt: "prompt", session.Answer: "answer", session.Rejection: "rejection",
		session.Prose: "prose", session.Plan: "plan", session.TaskList: "tasks", session.TaskChange: "task",
		session.Edit: "edit", session.Command: "command", session.Usage: "usage", session.Compaction: "compaction",
		session.TurnEnd: "end", session.Rewind: "rewind", session.Unknown: "unknown", session.Summary: "summary",
		session.JobStart: "started", session.JobEnd: "ended", session.ToolCall: "call", session.ToolError: "tool error",
	}
	outcomes = []string{session.Succeeded: "ok", session.Failed: "failed", session.Interrupted: "interrupted"}
)

// Describe gives a line for each event: its kind, its subject in brackets, its other fields that
// are set, and its text after a colon.
func Describe(events []session.Event) []string {
	var lines []string
	for _, e := range events {
		line := kinds[e.Kind]
		add := func(format string, value any) {
			if value != "" && value != 0 && value != false {
				line += strings.TrimSuffix(fmt.Sprintf(format, value), "=true")
			}
		}
		add(" [%s]", e.Subject)
		add(" %s", outcomes[e.Outcome])
		add(" job=%s", e.Job)
		add(" delegated=%t", e.Delegated)
		add(" queued=%t", e.Queued)
		add(" relayed=%t", e.Relayed)
		add(" deleted=%t", e.Deleted)
		add(" subagent=%t", e.Subagent)
		add(" tokens=%d", e.Tokens)
		add(" spent=%d", e.Spent)
		add(" window=%d", e.Window)
		add(" %d", e.Turns)
		add(" dir=%s", e.Dir)
		add(" branch=%s", e.Branch)
		add(" model=%s", e.Model)
		add(" parent=%s", e.Parent)
		add(" headless=%t", e.Headless)
		for _, task := range e.Tasks {
			add(" (%s)", strings.Join(strings.Fields(task.ID+" "+string(task.Status)+" "+task.Title), " "))
		}
		add(": %s", e.Text)
		lines = append(lines, strings.ReplaceAll(line, "\n", `\n`))
	}
	return lines
}
