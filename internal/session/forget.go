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
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return gone.Holds(f.Path) })
	s.Jobs = slices.DeleteFunc(s.Jobs, func(j Job) bool { return gone.Holds(j.Subject) || gone.Holds(j.ID) })
	s.Failures = slices.DeleteFunc(s.Failures, func(f Failure) bool { return gone.Holds(f.Command) })
	s.Git.Commits = slices.DeleteFunc(s.Git.Commits, func(c Commit) bool { return gone.Holds(c.Subject) || gone.Holds(c.ID) })
	s.commands = slices.DeleteFunc(s.commands, gone.Holds)
	for _, part := range s.parts() {
		if gone.Holds(*part) {
			*part = ""
		}
	}
}

// parts returns the texts from which the lines about events are made, but for the tasks' titles.
func (s *State) parts() []*string {
	parts := []*string{&s.Turn.LastStep, &s.check.Command, &s.Modifier, &s.Branch, &s.Git.Branch, &s.Git.PullRequest, &s.Git.Push}
	for i := range s.Files {
		parts = append(parts, &s.Files[i].Path)
	}
	for i := range s.Jobs {
		parts = append(parts, &s.Jobs[i].Subject)
	}
	for i := range s.Failures {
		parts = append(parts, &s.Failures[i].Command, &s.Failures[i].Error)
	}
	for i := range s.Git.Commits {
		parts = append(parts, &s.Git.Commits[i].Subject)
	}
	for i := range s.commands {
		parts = append(parts, &s.commands[i])
	}
	return parts
}

// Survey adds all the text that Forget can take out. shown gives a path or a command as a brief has it.
func (s *State) Survey(place string, into *forget.Survey, shown func(string) string) {
	for i := range s.Messages {
		for _, sentence := range s.Messages[i].Sentences {
			into.Text(place, sentence.Text)
		}
	}
	for h := range s.external.all {
		into.Items(place, []checkpoint.Item{h.Item})
	}
	for _, task := range slices.Concat(s.tasks, s.external.tracker, s.external.inheritedTasks) {
		into.Part(place, task.Title, task.Title)
	}
	for _, part := range s.parts() {
		into.Part(place, *part, shown(*part))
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
