package upkeep_test

import (
	"testing"
	"time"

	"ckpt/internal/engine/upkeep"
	"ckpt/internal/store"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestAgeAloneRemovesNothingUnlessALimitIsSet(t *testing.T) {
	for settings, kept := range map[string]int{"": 3, "quota:\n  max_age: 30d\n": 1} {
		t.Run(settings, func(t *testing.T) {
			h := inprocess.NewHome(t, settings)
			s := h.Begin()
			s.Turn("Port the lexer to the new tokens.", "Ported the lexer.")
			s.Turn("Port the parser to the new lexer.", "Ported the parser.")
			s.Hook(s.OnEnd(""))
			h.Wait(400 * 24 * time.Hour)
			ws := h.Open()
			h.Save(ws, "Back at it")

			planned := expect.Must(upkeep.Prune(ws, true))
			expect.Equal(t, len(expect.Must(ws.List(store.Filter{}))), 3)
			expect.Equal(t, len(planned.Checkpoints), 3-kept)
			upkeep.AfterSaves(ws)
			expect.Equal(t, len(expect.Must(ws.List(store.Filter{}))), kept)
		})
	}
}
