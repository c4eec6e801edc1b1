package main

import (
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// quotePlainly is the baseline that the model must beat. It gives the lines that events show, then the user's
// messages and each turn's last reply, newest first until the budget is spent, each cut in its middle.
func quotePlainly(events []session.Event, items []checkpoint.Item, budget int) string {
	head := render(slices.DeleteFunc(slices.Clone(items), func(i checkpoint.Item) bool { return i.Origin != checkpoint.FromTool }), budget/3)
	room, quoted, closing := budget-brief.Tokens(head), "", true
	for _, e := range slices.Backward(events) {
		speaker := "User: "
		switch {
		case e.Kind == session.Prose && closing:
			speaker, closing = "Agent: ", false
		case e.Kind == session.Prompt:
			closing = true
		case e.Kind != session.Answer && e.Kind != session.Rejection:
			continue
		}
		text, ends := strings.Join(strings.Fields(e.Text), " "), budget/4
		if len(text) > 2*ends {
			text = strings.ToValidUTF8(text[:ends]+" … "+text[len(text)-ends:], "")
		}
		if line := "- " + speaker + text + "\n"; brief.Tokens(line) <= room {
			quoted, room = line+quoted, room-brief.Tokens(line)
		}
	}
	return head + "## Conversation\n" + quoted
}
