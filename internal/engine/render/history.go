package render

import (
	"slices"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/workspace"
)

// AsItWas returns a checkpoint's brief with the pins and rules that held when it was saved, not with today's.
// Those that its session did not give count as inherited.
func AsItWas(ws *workspace.Workspace, saved *checkpoint.Checkpoint, notes rules.Notes) (brief.Brief, error) {
	var then rules.Notes
	for _, note := range notes {
		if note.Ended() && note.ForceAt.After(saved.Created) {
			if note.Force == checkpoint.Dropped {
				continue // It was a rule of one task, which that task's checkpoints hold.
			}
			note.Force = checkpoint.Stands
		}
		if !note.Created.After(saved.Created) {
			then = append(then, note)
		}
	}
	pins := then.Items(ws.Config.Restore.Budget)
	for i, pin := range pins {
		pins[i].Inherited = !slices.ContainsFunc(then, func(note checkpoint.Note) bool { return note.Text == pin.Text && note.Session == saved.Session })
	}
	input := brief.Input{
		Title: title(ws, saved.Meta, Owner(saved.Meta)), More: brief.More(saved.ID),
		Items: slices.Concat(pins, ContextPins(ws, saved), then.Prune(saved.Items)),
	}
	return withTemplate(ws, input, BriefOptions(ws, 0))
}
