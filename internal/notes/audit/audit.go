// Package audit decides what stands in the way of a commit. It is pure.
package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/tracker"
)

// Kind is what a finding is about.
type Kind string

// The kinds of finding, in the order in which they are given.
const (
	KindSecret  Kind = "secret"
	KindCheck   Kind = "check"
	KindUnsaved Kind = "unsaved"
	KindTracker Kind = "tracker"
	KindTask    Kind = "task"
)

// Finding is one reason not to commit yet, and what would settle it.
type Finding struct {
	Kind   Kind   `json:"kind"`
	Text   string `json:"text"`
	Remedy string `json:"remedy"`
}

// Facts is what is known about the work.
type Facts struct {
	Secrets []Secret
	Check   *checkpoint.Check
	// UnsavedFiles are in no commit, snapshot or index. Where the files were not compared,
	// UnsavedEdits counts those that the session has changed since its last checkpoint.
	UnsavedFiles []string
	UnsavedEdits int
	// Tasks is the agent's own list.
	Tasks    []checkpoint.Task
	Trackers []Tracker
	// Exists reports whether the work tree has something at a relative path.
	Exists func(name string) bool
}

// Secret is the place of a credential in the staged changes.
type Secret struct {
	Path, Rule string
	Line       int
}

// Tracker is a file of task rows.
type Tracker struct {
	Path string
	Rows []tracker.Row
}

// Judge returns the findings. With none, the list is empty and not nil.
func Judge(facts Facts) []Finding {
	findings := []Finding{}
	add := func(kind Kind, remedy, format string, args ...any) {
		findings = append(findings, Finding{kind, fmt.Sprintf(format, args...), remedy})
	}
	for _, secret := range facts.Secrets {
		add(KindSecret, "Take it out and stage the file again.", "%s line %d stages what looks like a secret (%s)", secret.Path, secret.Line, secret.Rule)
	}
	if check := facts.Check; check != nil && !check.Passed {
		add(KindCheck, "Fix it and run it again.", "the last check failed (%s)", check.Command)
	} else if check != nil && check.EditedSince {
		add(KindCheck, "Run it again.", "the last check ran before the last edit (%s)", check.Command)
	}
	const named = 5
	if files := facts.UnsavedFiles; len(files) > 0 {
		list := strings.Join(files[:min(len(files), named)], ", ")
		if len(files) > named {
			list += fmt.Sprintf(" and %d more", len(files)-named)
		}
		add(KindUnsaved, "Stage the changes, or run `ckpt save`.", "unsaved work, neither staged nor in a checkpoint, in %s", list)
	} else if facts.UnsavedEdits > 0 {
		add(KindUnsaved, "Run `ckpt save`.", "unsaved work in %d of the session's files since its last checkpoint", facts.UnsavedEdits)
	}
	const finish = "Finish it, or mark it done or cancelled."
	own := slices.Clone(facts.Tasks)
	for _, file := range facts.Trackers {
		for _, row := range file.Rows {
			if conflict := disagreement(row, file.Rows, facts); conflict != "" {
				add(KindTracker, "Correct the row with `ckpt task`, or the work.", "%s line %d has %q as %s, but %s", file.Path, row.Line, row.Title, row.Status, conflict)
			} else if isOpen(row.Status) && !isBacklog(row, file.Rows) {
				add(KindTask, finish, "open task in %s, %s (%s)", file.Path, strings.TrimSpace(row.ID+" "+row.Title), row.Status)
			}
			own = slices.DeleteFunc(own, func(task checkpoint.Task) bool { return isRow(task, row) })
		}
	}
	for _, task := range own {
		if isOpen(task.Status) {
			add(KindTask, finish, "open task, %s (%s)", task.Title, task.Status)
		}
	}
	return findings
}

func isOpen(status checkpoint.TaskStatus) bool {
	return status != checkpoint.Completed && status != checkpoint.Cancelled
}

// isBacklog reports whether a row is in a later phase, of which nothing has been started.
func isBacklog(row tracker.Row, rows []tracker.Row) bool {
	return row.Status == checkpoint.Pending && row.Phase != rows[0].Phase &&
		!slices.ContainsFunc(rows, func(other tracker.Row) bool { return other.Phase == row.Phase && other.Status != checkpoint.Pending })
}

// isRow reports whether one of the agent's tasks stands for a row: it has its title, with or without its id.
func isRow(task checkpoint.Task, row tracker.Row) bool {
	title := task.Title
	if first, rest, _ := strings.Cut(title, " "); row.ID != "" && strings.Trim(first, "[]():.") == row.ID {
		title = strings.TrimLeft(rest, "-–: ")
	}
	return strings.EqualFold(title, row.Title)
}

// disagreement says what contradicts a row: an earlier row, the agent's list, or the disk.
func disagreement(row tracker.Row, rows []tracker.Row, facts Facts) string {
	for _, other := range rows {
		sameTitle, samePhase := strings.EqualFold(other.Title, row.Title), other.Phase == row.Phase
		sameTask := other.ID == row.ID && (sameTitle && samePhase || row.ID != "" && (sameTitle || samePhase))
		if other.Line < row.Line && sameTask && other.Status != row.Status {
			return fmt.Sprintf("line %d has it as %s", other.Line, other.Status)
		}
	}
	for _, task := range facts.Tasks {
		if isRow(task, row) && isOpen(task.Status) != isOpen(row.Status) {
			return "the agent's list has it as " + string(task.Status)
		}
	}
	// Only an output that is one path is looked for: a bare name could be in any folder.
	output := strings.Trim(row.Output, "`")
	isPath := strings.Contains(output, "/") && !strings.ContainsAny(output, " :*,~") && len(path.Ext(output)) > 1 && !path.IsAbs(output)
	if row.Status == checkpoint.Completed && isPath && !facts.Exists(output) {
		return "its output " + output + " does not exist"
	}
	return ""
}

// Describe gives a finding a line, or says that there are none.
func Describe(findings []Finding) string {
	if len(findings) == 0 {
		return "No findings.\n"
	}
	var text strings.Builder
	for _, finding := range findings {
		fmt.Fprintf(&text, "[%s] %s. %s\n", finding.Kind, finding.Text, finding.Remedy)
	}
	return text.String()
}
