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

func TestTasksAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{
			"check lists", "# Tasks\n## Phase 1: Base ✅ COMPLETE\n- [x] **Schema**\n  - done on Monday\n1. [ ] T-2 Seed (blocked)\n   - [ ] Users\n- plain remark\n",
			[]string{";Schema;completed;Phase 1: Base", "T-2;Seed;blocked;Phase 1: Base", ";Users;pending;Phase 1: Base"},
		},
		{
			"marks before and after", "- ✅ Login\n- [DONE] Logout\n- **Export** - 🔄 IN PROGRESS\n- Import ✅\n- [ ] ~~Fax~~\n- Step: review\n- Wave 1: ✅ 3/3 complete\n⬜ Search",
			[]string{";Login;completed", ";Logout;completed", ";Export;in_progress", ";Import;completed", ";Fax;cancelled", ";Search;pending"},
		},
		{
			"headings", "## Wave 1\n### ✅ Task 1: Parse\n- reads quotes\n### Task 2: Store\n**Owner**: db\n**Status:** Blocked\n- Notes: no disk\n### Cache\n- [ ] Evict\n## 🔄 Ideas\ntext",
			[]string{"1;Parse;completed;Wave 1", "2;Store;blocked;Wave 1;db;no disk", ";Evict;pending;Wave 1"},
		},
		{
			"groups", "## ✅ Completed tasks (2)\n- Login\n  - with SSO\n## In progress\n- [ ] Export\n### B-7: Import\n- a detail\n## Blocked\n- None\n## Notes\n- ✅ fine\n\n**Up next:**\n\n| Task | Owner |\n|--|--|\n## Backlog\n| Task | Owner |\n|--|--|\n| Audit | sec |",
			[]string{";Login;completed;✅ Completed tasks (2)", ";Export;in_progress;In progress", "B-7;Import;in_progress;In progress", ";Audit;pending;Backlog;sec"},
		},
		{"a legend", "- ✅ Done\n## Legend\n- [ ] nobody has begun\n- 🔄 someone is on it\n## Work\n| Status | Count |\n|--|--|\n| Done | 4 |", nil},
		{
			"other languages", "| Код | Задача | Срок | Статус |\n|--|--|--|--|\n| F-1 | Вход | май | Завершена |\n\n| タスク | 状態 |\n|--|--|\n| 検索 | 作業中 |\n\n" +
				"| Uppgift | Läge |\n|--|--|\n| Bygga | ✅ |\n## Tareas pendientes\n- Desplegar\n## 완료된 작업\n- 로그인",
			[]string{"F-1;Вход;completed", ";検索;in_progress", ";Bygga;completed", ";Desplegar;pending;Tareas pendientes", ";로그인;completed;완료된 작업"},
		},
		{
			"other columns", "| Component | Priority | Status |\n|--|--|--|\n| API | high | ✅ Ready |\n| UI | low | 40% |\n\n| Browser | Web | iOS |\n|--|--|--|\n| Edge | ✅ | ❌ |",
			[]string{";API;completed", ";UI;in_progress"},
		},
		{
			"what editors add", "- [x] Seed <!-- id: 1 -->\n-   \\[\\~\\] Check that every product query still works against the\n    new database.\n\n| | |\n|--|--|\n| Finished | Seed |",
			[]string{";Seed;completed", ";Check that every product query still works against the new database.;in_progress"},
		},
		{"names that look like ids", "- [ ] UTF-8 in names\n- [ ] UTF-8 in mail\n- [ ] 3 retries", []string{";UTF-8 in names;pending", ";UTF-8 in mail;pending", ";3 retries;pending"}},
		{
			"a group in bold ends at the next paragraph",
			"**Finished work**\n- Login\n\nSome thoughts.\n- a remark",
			[]string{";Login;completed"},
		},
		{
			"a field needs a task and a value, and yields to a ticked box",
			"Status: done\n- [x] Seed\n  - Status: pending\n  - Owner:\n  - **Owner:** db",
			[]string{";Seed;completed;;db"},
		},
		{
			"marks in bold text and in code",
			"- **Export ✅**\n- Rename items[x]",
			[]string{";Export;completed"},
		},
		{
			"headings that are tasks",
			"## ✅ T-1: Parse\n## ✅ Phase 2\n## Export (blocked)\n## Cache\nStatus: someday",
			[]string{"T-1;Parse;completed", ";Phase 2;completed", ";Export;blocked", ";Cache;pending"},
		},
		{
			"ornaments",
			"### 📋 Ideas\n### 🔴 High priority",
			nil,
		},
		{
			"a heading over a table is its phase",
			"## Phase 1 ✅\n| 1 | Build | done |",
			[]string{"1;Build;completed;Phase 1"},
		},
		{
			"a table takes the status of its group",
			"## Done\n| Task | Owner |\n|--|--|\n| Audit | sec |",
			[]string{";Audit;completed;Done;sec"},
		},
		{
			"an empty header",
			"| | | |\n|--|--|--|\n| 1 | Build | done |",
			[]string{"1;Build;completed"},
		},
		{
			"a second title is a note",
			"| Feature | Task | Status |\n|--|--|--|\n| Login | add SSO | done |",
			[]string{";Login;completed;;;add SSO"},
		},
		{
			"a description in place of a title",
			"| Area | Description | Status |\n|--|--|--|\n| web | Add SSO | done |",
			[]string{";Add SSO;completed"},
		},
		{
			"an unknown column in place of a title",
			"| ID | Component | Owner | Status |\n| 1 | API | ci | 40% |",
			[]string{"1;API;in_progress;;ci"},
		},
		{
			"a header serves the next table",
			"| Owner | Task | Status |\n|--|--|--|\n## B\n| ci | Ship | todo |",
			[]string{";Ship;pending;B;ci"},
		},
		{
			"rows without a header",
			"| A | Build | done |\n| todo | T-2 | Ship |",
			[]string{"A;Build;completed", "T-2;Ship;pending"},
		},
		{
			"statuses with their descriptions",
			"| Status | Description |\n|--|--|\n| ✅ | Done |\n| ⏳ | Not started |",
			nil,
		},
		{
			"a legend ends at an empty line",
			"| Symbol | Meaning |\n|--|--|\n| ✅ | Finished work |\n\n| Write docs | ❌ |",
			[]string{";Write docs;failed"},
		},
	} {
		for form, text := range map[string]string{
			"as it is": c.text, "with no-break spaces": strings.ReplaceAll(c.text, " ", "\u00a0"),
			"in colour": "\x1b[32m" + strings.ReplaceAll(c.text, "\n", "\x1b[0m\r\n\x1b[1;32m"),
		} {
			if diff := cmp.Diff(c.want, sketch(text)); diff != "" {
				t.Errorf("%s, %s:\n%s", c.name, form, diff)
			}
		}
	}
}

func TestAPhasesFullNameOutranksAPartOfAnother(t *testing.T) {
	rows := tracker.InPhase(tracker.Parse("## Build\n- [ ] Link\n## Build docs\n- [ ] Render"), "build")
	if len(rows) != 1 || rows[0].Title != "Link" {
		t.Errorf("got %+v", rows)
	}
}

func TestParseStatus(t *testing.T) {
	for want, cells := range map[checkpoint.TaskStatus][]string{
		checkpoint.Completed:  {"✅", "✔️", "[X]", "- [x]", "**Done**", "COMPLETE (2026-01-02)", ":white_check_mark:", "已完成"},
		checkpoint.InProgress: {"🔄", "in_progress", "In-Progress", "🔄 60%", "⏳ in progress"},
		checkpoint.Pending:    {"⏳", "[ ]", "To Do", "❌ Not started", "not done", "0%", "未完成"},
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
