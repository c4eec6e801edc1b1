package audit_test

import (
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/audit"
	"ckpt/internal/notes/tracker"
)

func TestTrackerFindings(t *testing.T) {
	const header = "| ID | Task | Status | Output |\n|---|---|---|---|\n"
	for name, c := range map[string]struct {
		tracker string
		own     checkpoint.Task
		want    string
	}{
		"an id used again in another phase": {tracker: "## A\n" + header + "| 1 | Build | done | |\n## B\n" + header + "| 1 | Ship | cancelled | |"},
		"one task in two phases":            {tracker: "## A\n" + header + "| 1 | Build | done | |\n## B\n" + header + "| 1 | build | failed | |", want: "tracker"},
		"outputs that are no missing path":  {tracker: header + "| 1 | A | done | 3/4 passed |\n| 2 | B | done | https://example.com/a.html |\n| 3 | C | done | `src/here.go` |\n| 4 | D | done | v1.2 |"},
		"a later phase that has begun":      {tracker: "## A\n" + header + "| 1 | A | done | |\n## B\n" + header + "| 2 | B | done | |\n| 3 | C | todo | |", want: "task"},
		"open in both lists":                {tracker: header + "| 1 | Build | todo | |", own: checkpoint.Task{Title: "[1] Build", Status: checkpoint.InProgress}, want: "task"},
	} {
		facts := audit.Facts{
			Trackers: []audit.Tracker{{Path: "TASK_TRACKER.md", Rows: tracker.Parse(c.tracker)}},
			Exists:   func(name string) bool { return name == "src/here.go" },
		}
		if c.own.Title != "" {
			facts.Tasks = append(facts.Tasks, c.own)
		}
		var kinds []string
		for _, finding := range audit.Judge(facts) {
			kinds = append(kinds, string(finding.Kind))
		}
		if got := strings.Join(kinds, " "); got != c.want || len(facts.Trackers[0].Rows) == 0 {
			t.Errorf("%s: got %q from %d rows, want %q", name, got, len(facts.Trackers[0].Rows), c.want)
		}
	}
}
