package session

import (
	"bytes"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

const maxForgotten = 1000

// retract drops the held items and rows that their source no longer holds. A file cannot retract the user's words.
func (s *State) retract(e Event) {
	if len(e.Retracted) == 0 {
		return
	}
	gone := make(map[string]bool, len(e.Retracted))
	for _, id := range e.Retracted {
		gone[id] = true
	}
	fromFile := e.Subject != ""
	s.kept.items = slices.DeleteFunc(s.kept.items, func(h Held) bool {
		return (!fromFile || h.Origin != checkpoint.FromUser) && gone[h.ID()]
	})
	for _, row := range e.Tasks {
		delete(gone, checkpoint.LineID(row.Title))
	}
	removed := func(t Task) bool { return gone[checkpoint.LineID(t.Title)] }
	s.kept.tracker, s.kept.inheritedTasks = slices.DeleteFunc(s.kept.tracker, removed), slices.DeleteFunc(s.kept.inheritedTasks, removed)
}

// forget removes all that the lines of a brief were made of, so that their text is in the state no more.
func (s *State) forget(lines []string) {
	if len(lines) == 0 {
		return
	}
	s.kept.handoff = Handoff{} // It may tell of them in other words.
	quoted := func(text string) bool {
		return text != "" && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	}
	const fewBytes = 12 // So short a sentence may be in a line by chance.
	s.dropSentences(func(sentence Sentence) bool {
		if !slices.Contains(lines, sentence.Text) && (len(sentence.Text) < fewBytes || !quoted(sentence.Text)) {
			return false
		}
		s.kept.forgotten = appendBounded(s.kept.forgotten, digest(sentence.Text), maxForgotten)
		return true
	})
	s.kept.items = slices.DeleteFunc(s.kept.items, func(h Held) bool { return slices.Contains(lines, h.Text) })
	for _, tasks := range []*[]Task{&s.tasks, &s.kept.tracker, &s.kept.inheritedTasks} {
		*tasks = slices.DeleteFunc(*tasks, func(t Task) bool { return quoted(t.Title) })
	}
	if quoted(s.Writer) {
		s.Writer = ""
	}
	s.Jobs = slices.DeleteFunc(s.Jobs, func(j Job) bool { return quoted(j.Subject) })
	s.Failures = slices.DeleteFunc(s.Failures, func(f Failure) bool { return quoted("`" + f.Command + "`") })
	s.Git.Commits = slices.DeleteFunc(s.Git.Commits, func(c Commit) bool { return quoted(c.Subject) })
}

// Disinherit drops the items and tasks that came from these givers, and reports whether there were any.
func (s *State) Disinherit(givers checkpoint.Givers) bool {
	k := &s.kept
	before := len(k.items) + len(k.tracker) + len(k.inheritedTasks)
	given := func(t Task) bool { return givers.Has(t.Giver) }
	k.items = slices.DeleteFunc(k.items, func(h Held) bool { return givers.Has(h.Giver) })
	k.tracker, k.inheritedTasks = slices.DeleteFunc(k.tracker, given), slices.DeleteFunc(k.inheritedTasks, given)
	if len(k.items)+len(k.tracker)+len(k.inheritedTasks) == before {
		return false
	}
	k.handoff = Handoff{} // It may tell of them in other words.
	return true
}

// Holds reports whether a saved state may hold some of the text of a brief's line, which can
// have words put before it, or join several sentences.
func Holds(saved []byte, line string) bool {
	const piece = 12
	for at := 0; at == 0 || at+piece <= len(line); at += piece / 2 {
		if bytes.Contains(saved, []byte(line[at:min(at+piece, len(line))])) {
			return true
		}
	}
	return false
}
