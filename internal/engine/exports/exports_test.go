package exports_test

import (
	"errors"
	"testing"

	"ckpt/internal/engine/exports"
	"ckpt/internal/notes/formats"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/inprocess"
)

func TestAnExportReplacesOnlyWhatCkptWrote(t *testing.T) {
	h := inprocess.NewHome(t, "")
	ws := h.Open()
	export := func(message string, force bool) (string, error) {
		h.Save(ws, message)
		file := expect.Must(exports.Of(ws, exports.Request{Format: formats.WhatsNext}))
		return file.Path, exports.Write(ws, file, force)
	}
	path := expect.Must(export("Ported the lexer", false))
	expect.Must(export("Ported the parser", false))
	h.Write(path, h.Read(path)+"\nMy own line\n")

	_, err := export("Ported the printer", false)
	expect.Equal(t, errors.Is(err, exports.ErrNotOurs), true)
	testbed.Has(t, h.Read(path), "Ported the parser", "My own line")
	expect.Must(export("Ported the checker", true))
	expect.Equal(t, exports.IsIntact([]byte(h.Read(path))), true)
}
