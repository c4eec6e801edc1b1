package ledger

import (
	"slices"

	"ckpt/internal/forget"
)

// Forget takes forgotten lines out of the text that the ledger holds.
func (l *Ledger) Forget(gone forget.Set) {
	if gone.Check(l.Check) {
		l.Check = nil
	}
	l.CriticalKeys = slices.DeleteFunc(l.CriticalKeys, gone.Holds)
	l.Restores.Pending.Context, l.Restores.Pending.Notice = "", "" // A brief does not say who gave its lines.
	l.Rewrite(gone.Cut)
}

// Rewrite changes the text that waits for the transcript: the closing message, a typed note, and calls that have no result yet.
func (l *Ledger) Rewrite(with func(string) string) {
	if l.Closing != nil {
		l.Closing.Message = with(l.Closing.Message)
	}
	l.Typed = with(l.Typed)
	l.Position.RewriteMemos(with)
}
