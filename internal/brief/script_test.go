package brief_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ckpt/internal/brief"
	"ckpt/internal/brief/writer"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

const tree = "/home/me/shop"

// TestScripts plays the sessions in testdata, whose form testdata/README.md describes.
func TestScripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("no scripts in testdata")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, script := range strings.Split("\n"+strings.ReplaceAll(string(data), "\r", ""), "\n=== ")[1:] {
			name, steps, _ := strings.Cut(script, "\n")
			t.Run(name, func(t *testing.T) {
				if !strings.Contains(steps, "\n+") && !strings.Contains(steps, "\n-") {
					t.Fatal("the script expects nothing")
				}
				play(t, steps)
			})
		}
	}
}

// play applies a script's steps to a new state, and checks its expectations on the way.
func play(t testing.TB, steps string) *session.State {
	t.Helper()
	s := &session.State{}
	for line := range strings.Lines(strings.ReplaceAll(steps, "\n  ", "\x00")) {
		verb, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\x00.\x00", "\n\n"), "\x00", "\n")
		switch {
		case verb == "":
		case verb[0] == '+' || verb[0] == '-':
			expect(t, render(t, distill(s), 600).Text, verb[0] == '+', verb[1:], text)
		case verb == "work":
			turns, _ := strconv.Atoi(text)
			work(s, 0, turns)
		case verb == "write":
			items, err := writer.Read(text, "", s)
			if err != nil {
				t.Fatal(err)
			}
			s.Apply(session.Event{Kind: session.Condensed, Items: items, Through: s.Mark()})
		case verb == "restore":
			s = inherit(s)
		default:
			s.Apply(eventOf(t, verb, text))
		}
	}
	return s
}

func eventOf(t testing.TB, verb, text string) session.Event {
	first, rest, _ := strings.Cut(text, " => ")
	switch verb {
	case "user", "queued", "relayed":
		return session.Event{Kind: session.Prompt, Text: text, Queued: verb == "queued", Relayed: verb == "relayed"}
	case "summary":
		return session.Event{Kind: session.Summary, Text: text}
	case "start", "delegate":
		return session.Event{Kind: session.JobStart, Job: first, Subject: rest, Delegated: verb == "delegate"}
	case "stop":
		return session.Event{Kind: session.JobEnd, Job: text}
	case "agent":
		return session.Event{Kind: session.Prose, Text: text}
	case "call":
		return session.Event{Kind: session.ToolCall}
	case "plan":
		return session.Event{Kind: session.Plan, Text: text}
	case "answer":
		return session.Event{Kind: session.Answer, Subject: first, Text: rest}
	case "refuse":
		return session.Event{Kind: session.Rejection, Subject: first, Text: rest}
	case "edit", "delete":
		return session.Event{Kind: session.Edit, Subject: tree + "/" + text, Deleted: verb == "delete"}
	case "ok":
		return session.Event{Kind: session.Command, Subject: first, Text: rest, Outcome: session.Succeeded}
	case "fail":
		return session.Event{Kind: session.Command, Subject: first, Text: rest, Outcome: session.Failed}
	case "dir":
		return session.Event{Kind: session.Setting, Dir: text}
	case "end":
		return session.Event{Kind: session.TurnEnd, Outcome: session.Succeeded}
	case "interrupt":
		return session.Event{Kind: session.TurnEnd, Outcome: session.Interrupted}
	case "rewind":
		turns, _ := strconv.Atoi(text)
		return session.Event{Kind: session.Rewind, Turns: turns}
	case "task":
		return session.Event{Kind: session.TaskChange, Tasks: []checkpoint.Task{{Title: first, Status: checkpoint.TaskStatus(rest)}}}
	case "row":
		row := checkpoint.Task{Title: first, Status: checkpoint.TaskStatus(rest), Origin: checkpoint.FromFile}
		return session.Event{Kind: session.Noted, Tasks: []checkpoint.Task{row}}
	case "note":
		return written(checkpoint.Item{
			Section: checkpoint.Section(first), Text: rest, Origin: checkpoint.FromFile, Explicit: true, Source: "THOUGHTS.md",
		})
	case "save":
		return written(checkpoint.Item{
			Section: checkpoint.Section(first), Text: rest, Origin: checkpoint.FromUser, Explicit: true, Source: checkpoint.SourceSave,
		})
	case "branch":
		return session.Event{Kind: session.Setting, Branch: text}
	case "retract":
		return session.Event{Kind: session.Noted, Retracted: []string{checkpoint.LineID(text)}}
	}
	t.Fatalf("unknown step %q", verb)
	return session.Event{}
}

func written(items ...checkpoint.Item) session.Event {
	return session.Event{Kind: session.Noted, Items: items}
}

func distill(s *session.State) []checkpoint.Item {
	return brief.Distill(s, brief.Tree{Root: tree}, policy.DefaultLayers())
}

func render(t testing.TB, items []checkpoint.Item, budget int) brief.Brief {
	t.Helper()
	b, err := brief.Render(input(items...), brief.Options{Budget: budget, MaxBytes: 9500})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func input(items ...checkpoint.Item) brief.Input {
	return brief.Input{Title: "Checkpoint cp-20270102-051500-a1b2c3 (this session, just now)", Items: items, More: "ckpt recall QUERY"}
}

// expect looks for text under one heading, under "any", or under all but Done and Conversation ("open").
func expect(t testing.TB, text string, want bool, where, part string) {
	t.Helper()
	found := false
	for _, section := range strings.Split(text, "\n## ")[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		if heading = strings.ToLower(heading); where == heading || where == "any" || where == "open" && heading != "done" && heading != "conversation" {
			found = found || strings.Contains(body+"\n", strings.ReplaceAll(part, "$", "\n"))
		}
	}
	if found != want {
		t.Errorf("%q under %s: found %v, want %v\n%s", part, where, found, want, text)
	}
}
