package forgetting_test

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/forgetting"
	"ckpt/internal/engine/memory"
	"ckpt/internal/forget"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

const line = "Feed the walrus at noon."

// tombstone forgets the line at a time.
func tombstone(project string, at time.Time) store.Tombstone {
	l := forget.LineOf(line, false)
	return store.Tombstone{Kind: store.KindLine, Project: project, ID: l.ID, Fingerprint: l.Fingerprint, At: at.UTC(), Pending: true}
}

func TestEraseFinishesAForgettingThatWasKilled(t *testing.T) {
	h := inprocess.NewHome(t, "")
	h.Begin().Turn("Build the feeder. "+line, "Built it.")
	ws := h.Open()
	db := expect.Must(ws.Store())
	h.Wait(time.Hour)
	expect.Must(db.Forget(tombstone(ws.Place.Project, h.Now())))
	testbed.Has(t, h.StoreBytes(), "walrus")

	expect.OK(t, forgetting.Erase(ws, db))
	testbed.Lacks(t, h.StoreBytes(), "walrus")
	testbed.Has(t, h.StoreBytes(), "Build the feeder.")

	h.Wait(time.Hour)
	h.Save(ws, line) // Erasing again must not take what was said anew.
	expect.OK(t, forgetting.Erase(ws, db))
	testbed.Has(t, h.StoreBytes(), "walrus")
}

func TestALineIsForgottenAgainAfterTheClockWentBack(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws := h.Open()
	for range 2 {
		h.Save(ws, line)
		testbed.Has(t, h.StoreBytes(), "walrus")
		expect.Must(forgetting.Line(ws, expect.Must(ws.Store()), line, forgetting.Options{}))
		testbed.Lacks(t, h.StoreBytes(), "walrus")
		h.Wait(-24 * time.Hour)
	}
}

func TestAPulledRemovalSparesOnlyWhatWasGivenLater(t *testing.T) {
	for offset, spared := range map[time.Duration]int{-time.Hour: 1, time.Hour: 0} {
		t.Run(offset.String(), func(t *testing.T) {
			h := inprocess.NewHome(t, "")
			ws := h.Open()
			db := expect.Must(ws.Store())
			expect.Must(memory.Remember(ws, checkpoint.Note{Text: line}, false))
			retyped, err := forgetting.Pulled(ws, db, []store.Tombstone{tombstone(ws.Place.Project, h.Now().Add(offset))})
			expect.OK(t, err)
			expect.Equal(t, retyped, spared)
			expect.Equal(t, len(expect.Must(db.Notes(store.NoteFilter{Project: ws.Place.Project}))), spared)
		})
	}
}
