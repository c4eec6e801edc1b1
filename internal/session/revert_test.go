package session_test

import (
	"slices"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

func reply(text string) session.Event { return session.Event{Kind: session.Prose, Text: text} }

func noted(items ...checkpoint.Item) session.Event {
	return session.Event{Kind: session.Noted, Items: items}
}

// holds checks which of some texts the state's items have.
func holds(t *testing.T, s *session.State, want map[string]bool) {
	t.Helper()
	all := strings.Join(texts(s), "\n")
	for text, held := range want {
		if strings.Contains(all, text) != held {
			t.Errorf("holding %q should be %v of:\n%s", text, held, all)
		}
	}
}

// workedPast returns a session, and a checkpoint from before its last two turns.
func workedPast() (*session.State, *checkpoint.Checkpoint) {
	task := func(title string) session.Event {
		return session.Event{Kind: session.TaskChange, Tasks: []checkpoint.Task{{Title: title, Status: checkpoint.Completed}}}
	}
	done := func(text string, origin checkpoint.Origin) checkpoint.Item {
		return checkpoint.Item{Section: checkpoint.Done, Text: text, Origin: origin, Explicit: true}
	}
	s := apply(session.Event{Kind: session.Setting, Dir: "/a"}, prompt("Add the cart"), edit("cart.go"), task("Cart"), reply("The cart works."))
	early := &checkpoint.Checkpoint{Items: distill(s), Tasks: s.Tasks()}
	for _, e := range []session.Event{
		prompt("ok"), edit("tax.go"), reply("The tax works."),
		prompt("ok"), edit("fee.go"), task("Fees"), run("go test ./fee", session.Failed, "FAIL fee"), reply("The fee is half done."),
		noted(done("Finished tax.go", checkpoint.FromAgent), done("Finished fee.go", checkpoint.FromAgent), done("Noted in a file", checkpoint.FromFile),
			checkpoint.Item{Section: checkpoint.Files, Text: "old.go"}),
	} {
		s.Apply(e)
	}
	return s, early
}

func TestPuttingFilesBackDropsTheClaimsOnThem(t *testing.T) {
	status := func(s *session.State) []checkpoint.TaskStatus {
		return []checkpoint.TaskStatus{s.Tasks()[0].Status, s.Tasks()[1].Status}
	}
	s, early := workedPast()
	s.Return(session.Return{Line: "Rewound", To: early, Whole: true, Paths: []string{"tax.go", "fee.go", "old.go"}})
	holds(t, s, map[string]bool{
		"Rewound": true, "Add the cart": true, "The cart works.": true, "cart.go": true, "Noted in a file": true,
		"tax": false, "half done": false, "FAIL": false, "old.go": false,
	})
	if !slices.Equal(status(s), []checkpoint.TaskStatus{checkpoint.Completed, checkpoint.Pending}) {
		t.Errorf("tasks %v", s.Tasks())
	}

	s, early = workedPast()
	s.Return(session.Return{Line: "Rewound", To: early, Paths: []string{"tax.go"}})
	holds(t, s, map[string]bool{"tax": false, "half done": true, "Finished fee.go": true, "FAIL": true, "old.go": true})

	s, _ = workedPast()
	s.Return(session.Return{Line: "Undone", Paths: []string{"tax.go"}})
	holds(t, s, map[string]bool{"Undone": true, "The tax works.": true})
}

func TestReplayingAReturnSparesWhatWasWrittenDown(t *testing.T) {
	s, early := workedPast()
	s.Replay(session.Return{Paths: []string{"tax.go"}})
	holds(t, s, map[string]bool{"The tax works.": true})
	s.Replay(session.Return{To: early, Whole: true, Paths: []string{"tax.go"}})
	holds(t, s, map[string]bool{"The tax works.": false, "Finished tax.go": true})
}
