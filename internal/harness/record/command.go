package record

import (
	"ckpt/internal/session"

	"ckpt/internal/shellrun"
)

// Command returns the event of a finished command. It asks for the output only if that says
// something about the work: files that were merely shown are most of a transcript's bytes.
func Command(command string, outcome session.Outcome, output func() string) session.Event {
	event := session.Event{Kind: session.Command, Subject: command, Outcome: outcome}
	if outcome != session.Succeeded || !shellrun.OnlyShows(command) {
		event.Text = output()
	}
	return event
}
