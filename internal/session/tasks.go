package session

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
)

const (
	maxTasks     = 500
	maxTaskBytes = 300
)

// Task is a task, with the turns in which it was added and last changed.
type Task struct {
	checkpoint.Task
	Added, Changed int
	// Edits is Progress.Edits when it was last changed or listed.
	Edits     int
	Inherited bool
	// before is its status before the turn Changed, for a rewind.
	before checkpoint.TaskStatus
}

func (t *Task) code(c *codec) {
	text(c, &t.ID, &t.Title, &t.Phase, (*string)(&t.Origin), (*string)(&t.Provenance))
	text(c, &t.Status, &t.before)
	number(c, &t.Added, &t.Changed, &t.Edits)
	c.flags(&t.Inherited)
}

// DatedTasks returns the tracker's rows, then those of the agent's own list that the tracker lacks.
// Inherited rows stand until the tracker changes them, and an inherited list until the agent makes its own.
func (s *State) DatedTasks() []Task {
	var all []Task
	for _, task := range s.external.inheritedTasks {
		if task.Origin != checkpoint.FromAgent && findTask(s.external.tracker, task.Task) < 0 {
			all = append(all, task)
		}
	}
	all = append(all, s.external.tracker...)
	rows, own := all, s.tasks
	if len(own) == 0 {
		own = s.external.inheritedTasks
	}
	for _, task := range own {
		sameTitle := func(row Task) bool { return strings.EqualFold(row.Title, task.Title) }
		if task.Origin == checkpoint.FromAgent && !slices.ContainsFunc(rows, sameTitle) {
			all = append(all, task)
		}
	}
	return all
}

// OwnTasks returns the agent's own list, with the tasks that the tracker's rows outrank.
func (s *State) OwnTasks() []checkpoint.Task {
	untracked := *s
	untracked.external.tracker = nil
	return untracked.Tasks()
}

// Tasks is DatedTasks as a checkpoint stores it.
func (s *State) Tasks() []checkpoint.Task {
	var tasks []checkpoint.Task
	for _, task := range s.DatedTasks() {
		if s.matcher.Layer(task.Title) != checkpoint.Ephemeral {
			tasks = append(tasks, task.Task)
		}
	}
	return tasks
}

func (s *State) applyTasks(e Event) {
	before := s.tasks
	s.tasks = s.mergeTasks(before, e.Tasks, checkpoint.FromAgent)
	if e.Kind == TaskList {
		listed := make([]Task, 0, len(e.Tasks))
		for _, task := range e.Tasks[:min(len(e.Tasks), maxTasks)] {
			if i := findTask(s.tasks, task); i >= 0 {
				listed = append(listed, s.tasks[i])
			}
		}
		s.tasks = listed
	}
	s.Progress.countFinished(before, s.tasks)
}

// mergeTasks returns a new list with the changes made. An empty title or status keeps its value.
func (s *State) mergeTasks(tasks []Task, changes []checkpoint.Task, origin checkpoint.Origin) []Task {
	tasks = slices.Clone(tasks)
	for _, change := range changes {
		i := findTask(tasks, change)
		if i < 0 {
			if change.Title == "" {
				continue
			}
			added := checkpoint.Task{ID: strings.Clone(change.ID), Status: checkpoint.Pending}
			tasks = appendBounded(tasks, Task{Task: added, Added: s.Turn.Number}, maxTasks)
			i = len(tasks) - 1
		}
		t := &tasks[i]
		if t.Changed != s.Turn.Number {
			t.Changed, t.before = s.Turn.Number, t.Status
		}
		t.Title = cmp.Or(strings.Clone(prose.Clip(change.Title, maxTaskBytes)), t.Title)
		t.Status = cmp.Or(checkpoint.TaskStatus(strings.Clone(string(change.Status))), t.Status)
		t.Phase = cmp.Or(strings.Clone(change.Phase), t.Phase)
		t.Origin, t.Provenance, t.Edits = cmp.Or(change.Origin, origin), change.Provenance, s.Progress.Edits
	}
	return tasks
}

// findTask goes by id, which a tracker may use again under another phase, and else by title.
func findTask(tasks []Task, want checkpoint.Task) int {
	title := prose.Clip(want.Title, maxTaskBytes)
	return slices.IndexFunc(tasks, func(t Task) bool {
		if t.ID != "" || want.ID != "" {
			return t.ID == want.ID && (t.Phase == want.Phase || want.Phase == "" || t.Title == title)
		}
		return t.Title == title
	})
}

// countFinished counts the tasks that a change completed, and the phases that they closed.
func (p *Progress) countFinished(before, after []Task) {
	var phases []string
	for _, task := range after {
		if task.Status != checkpoint.Completed {
			continue
		}
		if i := findTask(before, task.Task); i >= 0 && before[i].Status == checkpoint.Completed {
			continue
		}
		p.TasksDone++
		open := func(t Task) bool {
			return t.Phase == task.Phase && t.Status != checkpoint.Completed && t.Status != checkpoint.Cancelled
		}
		if task.Phase != "" && !slices.Contains(phases, task.Phase) && !slices.ContainsFunc(after, open) {
			phases = append(phases, task.Phase)
		}
	}
	p.PhasesDone += len(phases)
}
