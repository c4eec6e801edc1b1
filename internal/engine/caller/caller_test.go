package caller_test

import (
	"errors"
	"testing"
	"time"

	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestACommandMeansTheOneSessionAtWork(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws := h.Open()
	resolve := func(target caller.Target) (store.Session, error) {
		return caller.Resolve(ws, expect.Must(ws.Store()), target)
	}
	expect.Equal(t, expect.Must(resolve(caller.Target{})).Agent, workspace.ManualAgent)

	first := h.Begin()
	expect.Equal(t, expect.Must(resolve(caller.Target{})).ID, first.ID)
	expect.Equal(t, expect.Must(resolve(caller.Target{Unattached: true})).Agent, workspace.ManualAgent)

	second := h.Begin()
	_, err := resolve(caller.Target{})
	expect.Equal(t, errors.Is(err, store.ErrAmbiguous), true)
	expect.Equal(t, expect.Must(resolve(caller.Target{Current: second.ID})).ID, second.ID)

	h.Wait(ws.Config.Watch.Idle + time.Minute)
	expect.Equal(t, expect.Must(resolve(caller.Target{})).Agent, workspace.ManualAgent)
}
