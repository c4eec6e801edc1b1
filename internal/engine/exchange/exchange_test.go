package exchange_test

import (
	"fmt"
	"testing"

	"ckpt/internal/engine/exchange"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestImportingAFileAgainTakesOnlyItsChanges(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws := h.Open()
	take := func(steps string) exchange.Imported {
		return expect.Must(exchange.ImportFile(ws, exchange.Import{Name: "HANDOFF.md", Text: "# Handoff\n## Goal\nPort the compiler\n## Next steps\n" + steps}))
	}
	first := take("- Port the lexer\n")
	again := take("- Port the lexer\n")
	expect.Equal(t, again.Checkpoint, first.Checkpoint)
	expect.Equal(t, again.Added, 0)

	expect.Equal(t, take("- Port the parser\n").Added, 1)
	items := fmt.Sprint(expect.Must(ws.Find("")).Items)
	testbed.Has(t, items, "Port the compiler", "Port the parser")
	testbed.Lacks(t, items, "Port the lexer")
}
