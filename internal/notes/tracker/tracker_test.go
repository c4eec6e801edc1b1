package tracker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/tracker"
)

const sample = `# Tasks

| Symbol | Meaning |
|---|---|
| ✅ | Finished work |

## Phase 1: Parse

| ID  | Task        | Status | Owner | Notes |
|-----|-------------|--------|-------|-------|
| 1.1 | Read a \| b | ✅     | api   |       |
|     |             |        |       |       |
| 1.2 | **Fences**  | 🔄     |       | slow  |

~~~
| 9.9 | An example | ✅ |
~~~

## Phase 2: Export

### Manual work

| 2.1 | Verify the export | ⏳ | Manual | Passed | Links expire |

| 2.2 | Review the schema | 🚫 |
`

func sketch(text string) []string {
	var out []string
	for _, r := range tracker.Parse(text) {
		out = append(out, strings.TrimRight(fmt.Sprintf("%s;%s;%s;%s;%s;%s", r.ID, r.Title, r.Status, r.Phase, r.Owner, r.Notes), ";"))
	}
	return out
}

func TestParse(t *testing.T) {
	for text, want := range map[string][]string{
		sample: {
			"1.1;Read a | b;completed;Phase 1: Parse;api", "1.2;Fences;in_progress;Phase 1: Parse;;slow",
			"2.1;Verify the export;pending;Phase 2: Export;Manual;Links expire", "2.2;Review the schema;blocked;Phase 2: Export",
		},
		"STATUS | Assignee | title | #\n---|---|---|---\nDONE | ci | Build | 7":              {"7;Build;completed;;ci"},
		"| Status | Task |\n| [ ] | No delimiter |\n## B\n| [x] | Same columns |":            {";No delimiter;pending", ";Same columns;completed;B"},
		"| 1 | First | done |\n|---|---|---|\n| 2 | Second | someday |":                      {"1;First;completed", "2;Second;pending"},
		"| Task | Description | Status |\n|---|---|---|\n| 3.1 | Real title | WIP |":         {"3.1;Real title;in_progress"},
		"| 编号 | 任务 | 状态 |\n|--|--|--|\n| 1 | 导出 | 进行中 |":                                     {"1;导出;in_progress"},
		"| Nº | Aufgabe | Stand |\n|--|--|--|\n| 1 | Bauen | ✅ |":                            {"1;Bauen;completed"},
		"| Task | Status |\n|-|:-:|\n| Build | done |\n| - | - |\n| Ship | todo |":           {";Build;completed", ";Ship;pending"},
		"| Write docs | ❌ |\n\n1.1 | No outer pipes | ✅":                                     {";Write docs;failed", "1.1;No outer pipes;completed"},
		"| ✅ | Done |\n\n| Phase | Done | Total |\n|--|--|--|\n| 1 | 3 | 4 |\n| 2 | 0 | 4 |": nil,
	} {
		if diff := cmp.Diff(want, sketch(text)); diff != "" {
			t.Errorf("%s\n%s", text, diff)
		}
	}
}

func TestParseStatus(t *testing.T) {
	for want, cells := range map[checkpoint.TaskStatus][]string{
		checkpoint.Completed:  {"✅", "✔️", "[X]", "- [x]", "**Done**", "COMPLETE (2026-01-02)", ":white_check_mark:", "已完成"},
		checkpoint.InProgress: {"🔄", "in_progress", "In-Progress", "🔄 60%", "⏳ in progress"},
		checkpoint.Pending:    {"⏳", "[ ]", "To Do", "❌ Not started", "not done", "未完成"},
		checkpoint.Failed:     {"❌", "Failed"},
		checkpoint.Blocked:    {"🚫", "blocked by 1.2", "On hold"},
		checkpoint.Cancelled:  {"🚫 Cancelled", "won't do", "[-]"},
		"":                    {"", "undone", "someday"},
	} {
		for _, cell := range cells {
			if got, _ := tracker.ParseStatus(cell); got != want {
				t.Errorf("%q is %q, want %q", cell, got, want)
			}
		}
	}
}
