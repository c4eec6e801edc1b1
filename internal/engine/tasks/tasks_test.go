package tasks_test

import (
	"fmt"
	"sync"
	"testing"

	"ckpt/internal/engine/tasks"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestParallelEditsAllReachTheTracker(t *testing.T) {
	h := inprocess.NewHome(t, "")
	const agents = 8
	var edits sync.WaitGroup
	for i := range agents {
		ws := h.Open()
		edits.Go(func() {
			if _, err := tasks.Apply(ws, tasks.Edit{Fields: tracker.Fields{tracker.Title: fmt.Sprint("Port part ", i)}}); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	ids := map[string]bool{}
	for _, row := range expect.Must(tasks.Rows(h.Open(), "", "")) {
		ids[row.ID] = true
	}
	expect.Equal(t, len(ids), agents)
}
