package memory

import (
	"fmt"
	"strings"

	"ckpt/internal/engine"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

const (
	maxQueryBytes = 8 << 10
	// RecentQuery is the query that lists the latest in place of a search.
	RecentQuery = "recent"
)

// Recall searches this project's notes, checkpoints and past sessions, and the user's global notes.
// It first indexes whatever no watcher has.
func Recall(ws *workspace.Workspace, query store.Query) ([]store.Hit, error) {
	if len(query.Text) > maxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d KB; search for a few words", maxQueryBytes>>10)
	}
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	if query.Text = strings.TrimSpace(query.Text); strings.EqualFold(query.Text, RecentQuery) {
		query.Text = ""
	}
	query.Project, query.Tag, query.Category = ws.Place.Project, strings.ToLower(query.Tag), NormalCategory(query.Category)
	if query.Tag == "" && query.Category == "" {
		// What is already indexed can be searched even if the store cannot be written.
		ws.Warn(engine.CatchUpProject(ws, db))
		ws.Warn(Index(ws, query.Project))
	}
	return db.Search(query)
}

// UsualHits is how many results a search gives unless it is asked for another number.
const UsualHits = store.DefaultHits
