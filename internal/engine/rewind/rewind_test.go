package rewind_test

import (
	"fmt"
	"testing"
	"time"

	"ckpt/internal/engine/rewind"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestARewindDoesNothingBeyondItsApprovedPlan(t *testing.T) {
	h := inprocess.NewHome(t, "")
	h.Write("app.go", "first\n")
	ws := h.Open()
	saved := h.Save(ws, "First")
	h.Write("app.go", "the second\n")
	plan := expect.Must(rewind.Plan(ws, saved.ID, nil)).Plan
	h.Write("late.go", "written while the question was open\n")

	_, err := rewind.To(ws, saved.ID, nil, &plan)
	testbed.Has(t, fmt.Sprint(err), "nothing was changed")
	expect.Equal(t, h.Read("app.go"), "the second\n")
	expect.Equal(t, len(expect.Must(rewind.To(ws, saved.ID, nil, nil)).Changes), 2)
}

func TestAnOldCommandIsUndoneOnlyByItsID(t *testing.T) {
	h := inprocess.NewHome(t, "")
	h.Write("draft.go", "draft\n")
	s, ws := h.Begin(), h.Open()
	s.Hook(s.OnCommand("git clean -fd"))
	h.Git("clean", "-fd")
	h.Wait(13 * 24 * time.Hour)
	expect.Equal(t, expect.Must(rewind.PlanUndo(ws, "")).Command, "git clean -fd")

	h.Wait(3 * 24 * time.Hour)
	expect.Equal(t, expect.Must(rewind.PlanUndo(ws, "")).Command, "")
	expect.Must(rewind.Undo(ws, expect.Must(ws.Find("")).ID, nil))
	expect.Equal(t, h.Read("draft.go"), "draft\n")
}
