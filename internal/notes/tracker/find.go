package tracker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

// ErrNoTask is the error of an edit whose task is not in the file.
var ErrNoTask = errors.New("no such task")

// InPhase returns the rows of the phases that a name stands for: those called exactly that, or
// else those that hold it as whole words, so that "2" finds "Phase 2: Export" and not "Phase 12".
func InPhase(rows []Row, name string) []Row {
	if name == "" {
		return rows
	}
	if exact := where(rows, func(r Row) bool { return strings.EqualFold(r.Phase, CutStatus(name).Plain()) }); len(exact) > 0 {
		return exact
	}
	spaced := func(text string) string {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" :：,()", r) })
		return " " + strings.Join(words, " ") + " "
	}
	return where(rows, func(r Row) bool { return strings.Contains(spaced(r.Phase), spaced(name)) })
}

func where(rows []Row, wanted func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !wanted(r) })
}

func (d *document) hasID(id string) bool {
	return id != "" && slices.ContainsFunc(d.rows, func(r Row) bool { return strings.EqualFold(r.ID, id) })
}

func (d *document) find(task, phase string) (Row, error) {
	rows := InPhase(d.rows, phase)
	found := where(rows, func(r Row) bool { return r.ID != "" && strings.EqualFold(r.ID, task) })
	if len(found) == 0 {
		found = where(rows, func(r Row) bool { return strings.EqualFold(r.Title, task) })
	}
	switch len(found) {
	case 0:
		return Row{}, fmt.Errorf("%w: %q; `ckpt task list` shows the ids", ErrNoTask, task)
	case 1:
		return found[0], nil
	}
	return Row{}, fmt.Errorf("%q names the tasks at lines %d and %d; give the phase or the title", task, found[0].Line, found[1].Line)
}

// lastOfPhase returns the task or the table header after which a new task of this phase goes. A table is
// chosen before a list, and a list of open tasks before one of finished ones.
func (d *document) lastOfPhase(phase string) (above Row, found bool, err error) {
	ends := InPhase(d.tableEnds, phase)
	if len(ends) == 0 {
		ends = InPhase(where(d.rows, func(r Row) bool { return r.item != nil && (r.item.parent == nil || !r.item.parent.hasBox()) }), phase)
	}
	if open := where(ends, func(r Row) bool {
		return r.item != nil && cmp.Or(r.item.under.group, checkpoint.Pending) == checkpoint.Pending
	}); len(open) > 0 {
		ends = open
	}
	if len(ends) == 0 {
		return Row{}, false, nil
	}
	above = ends[len(ends)-1]
	if phase != "" && ends[0].Phase != above.Phase {
		return Row{}, false, fmt.Errorf("%q could be %q or %q; give the phase in full", phase, ends[0].Phase, above.Phase)
	}
	return above, true, nil
}
