package workspace_test

import (
	"errors"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestTheStoreIsMadeOnlyWhenItIsNeeded(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws := h.Open()
	expect.Equal(t, store.Exists(h.Store), false)
	_, err := ws.Find("")
	expect.Equal(t, errors.Is(err, workspace.ErrNothingSaved), true)
	expect.Equal(t, store.Exists(h.Store), true)
}

func TestASessionWithoutAProcessIDIsLiveForHalfADay(t *testing.T) {
	h := inprocess.NewHome(t, "")
	h.Begin()
	h.Wait(workspace.LiveSpan - time.Minute)
	expect.Equal(t, len(expect.Must(h.Open().LiveSessions())), 1)
	h.Wait(2 * time.Minute)
	expect.Equal(t, len(expect.Must(h.Open().LiveSessions())), 0)
}

func TestChoresWaitForTheReply(t *testing.T) {
	ws := inprocess.NewHome(t, "").Open()
	var order []string
	run := ws.DeferChores()
	ws.AfterReply(func() { order = append(order, "chore") })
	order = append(order, "reply")
	run()
	ws.AfterReply(func() { order = append(order, "later") })
	expect.Equal(t, order, []string{"reply", "chore", "later"})
}

func TestAnotherPlaceKeepsTheCallersRedaction(t *testing.T) {
	h := inprocess.NewHome(t, "")
	h.Write(".ckpt.yaml", "redact:\n  patterns: ['ORDER-\\d+']\n")
	ws, elsewhere := h.Open(), t.TempDir()
	there := expect.Must(ws.At(checkpoint.Place{Project: elsewhere, Tree: elsewhere}, ws.Env))
	testbed.Lacks(t, there.Clean("see ORDER-4711"), "4711")
	testbed.Has(t, expect.Must(ws.For(elsewhere, ws.Env)).Clean("see ORDER-4711"), "4711")
}
