package engine

import (
	"cmp"
	"slices"

	"ckpt/internal/checkpoint"
)

// handedOn returns a checkpoint as another session inherits it: it is the provenance of all that has none yet.
func handedOn(saved checkpoint.Checkpoint) *checkpoint.Checkpoint {
	provenance := checkpoint.ProvenanceOf(saved.Meta)
	saved.Items, saved.Tasks = slices.Clone(saved.Items), slices.Clone(saved.Tasks)
	for i := range saved.Items {
		saved.Items[i].Provenance = cmp.Or(saved.Items[i].Provenance, provenance)
	}
	for i := range saved.Tasks {
		saved.Tasks[i].Provenance = cmp.Or(saved.Tasks[i].Provenance, provenance)
	}
	if saved.Check != nil {
		saved.Check = new(*saved.Check)
		saved.Check.Provenance = cmp.Or(saved.Check.Provenance, provenance)
	}
	return &saved
}

// nameProvenances makes the save with this id the provenance of its items and tasks. What the session holds already
// keeps the provenance that it has, since callers repeat their earlier lines.
func (request Save) nameProvenances(t *Tracked, id string) {
	earlier := map[string]checkpoint.Provenance{}
	for _, held := range t.State.ExternalItems() {
		earlier[held.Text] = held.Provenance
	}
	for _, task := range t.State.Tasks() {
		earlier[task.Title] = task.Provenance
	}
	own := checkpoint.ProvenanceOf(checkpoint.Meta{ID: id, Session: t.ID})
	provenanceOf := func(text string) checkpoint.Provenance {
		if provenance, held := earlier[text]; held {
			return provenance
		}
		return own
	}
	for i, item := range request.Items {
		request.Items[i].Provenance = provenanceOf(item.Text)
	}
	for i, task := range request.Tasks {
		request.Tasks[i].Provenance = provenanceOf(task.Title)
	}
}
