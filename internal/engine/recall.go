package engine

import (
	"fmt"
	"strings"

	"ckpt/internal/store"
)

const (
	maxQueryBytes = 8 << 10
	// RecentQuery is the query that lists the latest in place of a search.
	RecentQuery = "recent"
)

// Recall searches this project's notes, checkpoints and past sessions, and the user's global notes.
// It first indexes whatever no watcher has.
func (e *Engine) Recall(query store.Query) ([]store.Hit, error) {
	if len(query.Text) > maxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d KB; search for a few words", maxQueryBytes>>10)
	}
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	if query.Text = strings.TrimSpace(query.Text); strings.EqualFold(query.Text, RecentQuery) {
		query.Text = ""
	}
	query.Project, query.Tag, query.Category = e.Place.Project, strings.ToLower(query.Tag), normalCategory(query.Category)
	if query.Tag == "" && query.Category == "" {
		// What is already indexed can be searched even if the store cannot be written.
		e.report(e.catchUpProject(db))
		e.report(e.index(query.Project))
	}
	return db.Search(query)
}

// catchUpProject folds the transcripts that have grown since their last hook.
func (e *Engine) catchUpProject(db *store.Store) error {
	rows, err := db.Sessions(store.SessionFilter{Project: e.Place.Project, Limit: recentSessions})
	for _, row := range rows {
		if l, _ := readLedger(row); l.grown(row) {
			_, err := e.Follow(row)
			e.report(err)
		}
	}
	return err
}

// UsualHits is how many results a search gives unless it is asked for another number.
const UsualHits = store.DefaultHits
