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
		"an output that is missing":         {tracker: header + "| 1 | A | done | src/gone.go |", want: "tracker"},
		"done in the file alone":            {tracker: header + "| 1 | Build | done | |", own: checkpoint.Task{Title: "Build", Status: checkpoint.Pending}, want: "tracker"},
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

func TestTheReportNamesWhatIsInTheWay(t *testing.T) {
	for want, facts := range map[string]audit.Facts{
		"No findings.":                          {Check: &checkpoint.Check{Passed: true}, Tasks: []checkpoint.Task{{Title: "Build", Status: checkpoint.Completed}}},
		"[check] the last check failed (make).": {Check: &checkpoint.Check{Command: "make", EditedSince: true}},
		"ran before the last edit (make).":      {Check: &checkpoint.Check{Command: "make", Passed: true, EditedSince: true}},
		"in a, b, c, d, e. ":                    {UnsavedFiles: strings.Fields("a b c d e"), UnsavedEdits: 1},
		"in a, b, c, d, e and 2 more.":          {UnsavedFiles: strings.Fields("a b c d e f g")},
		"in 3 of the session's files":           {UnsavedEdits: 3},
		"[task] open task, Ship (blocked).":     {Tasks: []checkpoint.Task{{Title: "Ship", Status: checkpoint.Blocked}}},
	} {
		if got := audit.Describe(audit.Judge(facts)); !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
			t.Errorf("got %q, want one line with %q", got, want)
		}
	}
}
