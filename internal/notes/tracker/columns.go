package tracker

import (
	"slices"
	"strings"

	"ckpt/internal/sys/markdown"
)

// Column is the meaning of a table's column.
type Column string

// The columns that ckpt knows. Any other is left as it is.
const (
	ID     Column = "id"
	Title  Column = "title"
	Status Column = "status"
	Owner  Column = "owner"
	Output Column = "output"
	Notes  Column = "notes"
	// description serves as the title, or as the notes beside one.
	description Column = "description"
	phase       Column = "phase"
)

// layout gives each cell of a row its meaning; "" is a column that ckpt does not know.
type layout []Column

func defaultLayout() layout { return layout{ID, Title, Status, Owner, Output, Notes} }

func (l layout) text(cells []markdown.Cell, column Column) string {
	if i := slices.Index(l, column); i >= 0 && i < len(cells) {
		return markdown.Unbold(cells[i].Text)
	}
	return ""
}

func columnNamed(cell string) Column {
	switch strings.Join(markdown.Words(cell), " ") {
	case "id", "no", "nr", "num", "number", "task id", "task no", "key", "ref", "编号", "編號", "序号":
		return ID
	case "title", "task", "name", "task name", "task title", "item", "work item", "step", "subtask", "action", "feature",
		"任务", "任務", "标题", "名称", "任务名称":
		return Title
	case "description", "task description", "summary", "details", "描述", "内容":
		return description
	case "status", "state", "done", "状态", "狀態":
		return Status
	case "owner", "assignee", "assigned", "assigned to", "agent", "who", "负责人":
		return Owner
	case "output", "result", "deliverable", "输出", "结果":
		return Output
	case "notes", "note", "comment", "comments", "remarks", "备注", "備註":
		return Notes
	case "phase", "milestone", "阶段":
		return phase
	}
	if strings.Contains(cell, "#") {
		return ID
	}
	return ""
}

// headerLayout reads a header row. It returns nil for the header of a table that lists no tasks.
func headerLayout(cells []markdown.Cell) layout {
	l := make(layout, len(cells))
	for i, cell := range cells {
		column := columnNamed(cell.Text)
		if column == Title && slices.Contains(l, Title) {
			column = description
		}
		if !slices.Contains(l, column) {
			l[i] = column
		}
	}
	switch {
	case slices.Contains(l, Title):
		l.assign(description, Notes)
	case slices.Contains(l, description):
		l.assign(description, Title)
	case slices.Contains(l, ID):
		l.assign("", Title)
	}
	if !slices.Contains(l, Title) || !slices.Contains(l, Status) {
		return nil
	}
	return l
}

func (l layout) assign(from, to Column) {
	if i := slices.Index(l, from); i >= 0 && !slices.Contains(l, to) {
		l[i] = to
	}
}

// fitted mends the layout of "| Task | Description | Status |" when its Task cells hold ids.
func (l layout) fitted(cells []markdown.Cell) layout {
	title := slices.Index(l, Title)
	if slices.Contains(l, ID) || title+1 >= len(l) || !isID(l.text(cells, Title)) ||
		l[title+1] != Notes && l[title+1] != description && l[title+1] != "" {
		return l
	}
	l = slices.Clone(l)
	l[title], l[title+1] = ID, Title
	return l
}

// guessLayout finds the columns of a row that has no header, or returns nil if it is no task.
// The earlier layout is that of the last header, which often serves for the tables after it.
func guessLayout(cells []markdown.Cell, earlier layout) layout {
	status := slices.IndexFunc(cells, func(c markdown.Cell) bool { return isStatus(c.Text) })
	standard := defaultLayout()
	_, known := ParseStatus(standard.text(cells, Status))
	switch {
	case len(earlier) == len(cells) && isStatus(earlier.text(cells, Status)):
		return earlier
	case isStatus(standard.text(cells, Status)), len(cells) > 2 && isID(cells[0].Text) && (known || status < 0):
		return standard
	case status < 0:
		return nil
	}
	l := make(layout, len(cells))
	l[status] = Status
	if id := slices.IndexFunc(cells, func(c markdown.Cell) bool { return isID(c.Text) }); id >= 0 && id != status {
		l[id] = ID
	}
	if l.assign("", Title); isStatus(l.text(cells, Title)) {
		return nil // A legend: "| ✅ | Done |".
	}
	return l
}

func isID(text string) bool {
	const longest = 16
	return len(text) <= longest && !strings.Contains(text, " ") && strings.ContainsAny(text, "0123456789")
}
