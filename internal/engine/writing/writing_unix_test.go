//go:build unix

package writing_test

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/writing"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

// endSession leaves a session whose brief is due.
func endSession(h *inprocess.Home, request string) {
	s := h.Begin()
	for range 3 {
		s.Turn(request, "That part is done.")
	}
	s.Hook(s.OnEnd(""))
}

// look does what the watcher does, and returns the day's calls.
func look(h *inprocess.Home) int {
	ws := h.Open()
	expect.Must(writing.WriteDue(h.T.Context(), ws))
	return writing.WriterStatus(ws).Calls
}

func TestAFailedCallIsNotRepeatedAtOnce(t *testing.T) {
	h := inprocess.NewHome(t, "writer: {enabled: true, command: [sh, -c, 'exit 3']}")
	endSession(h, "Port the lexer to the new tokens.")
	expect.Equal(t, look(h), 1)
	endSession(h, "Translate the invoices into French.")
	expect.Equal(t, look(h), 1)

	h.Configure(`writer: {enabled: true, command: [printf, '## Goal\n- French invoices']}`)
	h.Wait(2 * time.Minute)
	look(h)
	expect.Equal(t, writing.WriterStatus(h.Open()).LastError, "")
	expect.Equal(t, expect.Must(h.Open().List(store.Filter{}))[0].Trigger, checkpoint.TriggerWriter)
}

func TestTheCapHoldsUntilTheNextDay(t *testing.T) {
	h := inprocess.NewHome(t, `writer: {enabled: true, daily_tokens: 1200, command: [printf, '## Goal\n- Port it']}`)
	h.Wait(time.Until(time.Now().Truncate(24 * time.Hour).Add(36 * time.Hour))) // Midnight must not fall within the test.
	endSession(h, "Port the lexer to the new tokens.")
	expect.Equal(t, look(h), 1)
	endSession(h, "Translate the invoices into French.")
	expect.Equal(t, look(h), 1)
	testbed.Has(t, writing.WriterStatus(h.Open()).LastError, "writer.daily_tokens")

	h.Wait(24 * time.Hour)
	endSession(h, "Speed up the nightly export.")
	expect.Equal(t, look(h), 1)
	expect.Equal(t, writing.WriterStatus(h.Open()).LastError, "")
}
