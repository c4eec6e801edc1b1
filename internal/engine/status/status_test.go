package status_test

import (
	"testing"

	"ckpt/internal/engine/status"
	"ckpt/internal/store"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
	"ckpt/internal/testbed/synth"
)

func TestStatusReadsNewLinesAndStoresNothing(t *testing.T) {
	h := inprocess.NewHome(t, "")
	s, ws := h.Begin(), h.Open()
	expect.OK(t, s.Append(synth.Prompt("Port the parser to the new lexer."), synth.Usage(41000), synth.Edit("parser.go")))
	row := func() store.Session { return expect.Must(expect.Must(ws.Store()).Session(s.ID)) }
	before := row().Version

	live := expect.Must(status.Current(ws, false)).Sessions[0]
	expect.Equal(t, live.Tokens >= 41000, true)
	expect.Equal(t, live.Unsaved, true)
	expect.Equal(t, row().Version, before)
}
