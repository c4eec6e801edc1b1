package store

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/search"
)

// recent lists the newest notes and each session's newest checkpoint. Checkpoints come often, so they
// get a third of the places unless notes leave more.
func (s *Store) recent(q Query) ([]Hit, error) {
	notes, err := s.Notes(NoteFilter{Project: q.Project, Category: q.Category, Tag: q.Tag, Route: q.Route, Since: q.Since, Limit: q.Limit})
	var hits []Hit
	if err == nil && !q.onlyNotes() {
		var metas []checkpoint.Meta
		metas, err = s.Checkpoints(Filter{Project: q.Project, Route: q.Route, Since: q.Since, Limit: min(q.Limit, 100) * 50})
		seen := map[string]bool{}
		for _, m := range metas {
			if !seen[m.Session] && len(hits) < max(q.Limit/3, q.Limit-len(notes)) {
				seen[m.Session] = true
				hits = append(hits, Hit{
					Hit: search.Hit{
						Kind: search.Checkpoint, ID: m.ID, Session: m.Session, Agent: m.Agent, Project: m.Project, Route: m.Route, Snippet: search.Start(m.Summary), At: m.Created,
					},
					From: m.PulledFrom,
				})
			}
		}
	}
	for _, note := range notes[:min(len(notes), q.Limit-len(hits))] {
		hits = append(hits, noteHit(note))
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return b.At.Compare(a.At) })
	return hits, err
}
