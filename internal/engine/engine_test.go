package engine_test

import (
	"fmt"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
	"ckpt/internal/testbed/synth"
)

func TestAnUpdateThatLosesARaceRunsAgainOnTheWinnersResult(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws := h.Open()
	first := h.Save(ws, "Ported the lexer")
	runs := 0
	tracked, err := engine.Update(ws, first.Session, first.Agent, func(t *engine.Tracked) error {
		if runs++; runs == 1 {
			h.Save(h.Open(), "Ported the parser")
		}
		t.Add(session.Event{Kind: session.Noted, At: h.Now(), Items: []checkpoint.Item{{Section: checkpoint.Done, Text: "Ported the printer", Explicit: true}}})
		engine.Prepare(ws, t, checkpoint.TriggerSave)
		return nil
	})
	expect.OK(t, err)
	expect.Equal(t, runs, 2)
	testbed.Has(t, fmt.Sprint(tracked.Pending.Items), "lexer", "parser", "printer")
	expect.Equal(t, len(expect.Must(ws.List(store.Filter{}))), 3)
}

func TestUnsavedWorkIsSavedWhenItsTimeComes(t *testing.T) {
	h := inprocess.NewHome(t, "")
	s, ws := h.Begin(), h.Open()
	expect.OK(t, s.Append(synth.Prompt("Port the parser to the new lexer."), synth.Edit("parser.go")))
	row := expect.Must(ws.LiveSessions())[0]
	due := expect.Must(engine.Follow(ws, row)).Due
	expect.Equal(t, len(expect.Must(ws.List(store.Filter{}))), 0)

	h.Wait(due.Sub(h.Now()))
	expect.Equal(t, expect.Must(engine.Follow(ws, row)).Due, time.Time{})
	expect.Equal(t, expect.Must(ws.Find("")).Trigger, checkpoint.Trigger("time"))
}
