package session

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
)

// Forgotten stands in a message for a sentence that was forgotten. The fold takes it for a gap.
const Forgotten = "\n" + checkpoint.Gap + "\n"

// Forget takes out all that is forgotten. The writer's lines go too, since they may tell of it in other words.
func (s *State) Forget(gone forget.Set) {
	k := &s.external
	gone.Part(s.Modifier)                 // A survey is to see it.
	k.handoff, s.Modifier = Handoff{}, "" // The latter is cut short, so it may hold a part that no search would know.
	held := k.items[:0]
	for _, h := range k.items {
		if item, stays := gone.Item(h.Item); stays && h.Kind != checkpoint.KindHandoff {
			if item.Text != h.Text {
				h.Item, h.Terms = item, s.termsOf(&item)
			}
			held = append(held, h)
		}
	}
	k.items = held
	for _, tasks := range []*[]Task{&s.tasks, &k.tracker, &k.inheritedTasks} {
		*tasks = slices.DeleteFunc(*tasks, func(t Task) bool { return gone.Task(t.Task) })
	}
	s.dropSentences(func(sentence Sentence) bool { return gone.Holds(sentence.Text) })
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return gone.Part(f.Path) })
	s.Jobs = slices.DeleteFunc(s.Jobs, func(j Job) bool { return gone.Part(j.Subject) || gone.Holds(j.ID) })
	s.Failures = slices.DeleteFunc(s.Failures, func(f Failure) bool { return gone.Part(f.Command) })
	s.Git.Commits = slices.DeleteFunc(s.Git.Commits, func(c Commit) bool { return gone.Part(c.Subject) || gone.Holds(c.ID) })
	s.commands = slices.DeleteFunc(s.commands, gone.Part)
	parts := []*string{&s.Turn.LastStep, &s.check.Command, &s.Branch, &s.Git.Branch, &s.Git.PullRequest, &s.Git.Push}
	for i := range s.Failures {
		parts = append(parts, &s.Failures[i].Error)
	}
	for _, part := range parts {
		if gone.Part(*part) {
			*part = ""
		}
	}
}

// Without returns the event without the forgotten lines.
func (e Event) Without(gone forget.Set) Event {
	e.Text = gone.Replace(e.Text, Forgotten)
	if gone.Holds(e.Branch) {
		e.Branch = ""
	}
	if e.Kind == Answer || e.Kind == Rejection {
		e.Subject = gone.Cut(e.Subject)
	} else if e.Kind != Noted && (gone.Holds(e.Subject) || gone.Holds(e.Job)) {
		e.Subject, e.Text, e.Job = "", "", "" // A part of a command or a path would claim something else.
	}
	items := e.Items
	e.Items, e.Tasks = nil, slices.DeleteFunc(slices.Clone(e.Tasks), gone.Task)
	for _, item := range items {
		if item.Source == checkpoint.SourceSave { // Its caller has typed it anew.
			e.Items = append(e.Items, item)
		} else if left, stays := gone.Item(item); stays {
			e.Items = append(e.Items, left)
		}
	}
	return e
}

// ByUser reports whether the event holds words that the user typed.
func (e Event) ByUser() bool { return e.Kind == Prompt || e.Kind == Answer || e.Kind == Rejection }
