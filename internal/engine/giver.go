package engine

import (
	"cmp"
	"slices"

	"ckpt/internal/checkpoint"
)

// handedOn returns a checkpoint as another session inherits it: it is the giver of all that has none yet.
func handedOn(saved checkpoint.Checkpoint) *checkpoint.Checkpoint {
	giver := checkpoint.GiverOf(saved.Meta)
	saved.Items, saved.Tasks = slices.Clone(saved.Items), slices.Clone(saved.Tasks)
	for i := range saved.Items {
		saved.Items[i].Giver = cmp.Or(saved.Items[i].Giver, giver)
	}
	for i := range saved.Tasks {
		saved.Tasks[i].Giver = cmp.Or(saved.Tasks[i].Giver, giver)
	}
	if saved.Check != nil {
		saved.Check = new(*saved.Check)
		saved.Check.Giver = cmp.Or(saved.Check.Giver, giver)
	}
	return &saved
}

// nameGivers makes the save with this id the giver of its items and tasks. What the session holds already
// keeps the giver that it has, since callers repeat their earlier lines.
func (request Save) nameGivers(t *Tracked, id string) {
	earlier := map[string]checkpoint.Giver{}
	for _, held := range t.State.Held() {
		earlier[held.Text] = held.Giver
	}
	for _, task := range t.State.Tasks() {
		earlier[task.Title] = task.Giver
	}
	own := checkpoint.GiverOf(checkpoint.Meta{ID: id, Session: t.ID})
	giverOf := func(text string) checkpoint.Giver {
		if giver, held := earlier[text]; held {
			return giver
		}
		return own
	}
	for i, item := range request.Items {
		request.Items[i].Giver = giverOf(item.Text)
	}
	for i, task := range request.Tasks {
		request.Tasks[i].Giver = giverOf(task.Title)
	}
}
