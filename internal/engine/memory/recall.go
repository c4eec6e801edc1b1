package memory

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"ckpt/internal/engine"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
)

const (
	// UsualHits is how many results a search gives unless it is asked for another number.
	UsualHits = store.DefaultHits
	// maxHits is how many it gives at most, and when it is asked for all.
	maxHits       = 1000
	maxQueryBytes = 8 << 10
	// recentQuery lists the latest in place of a search.
	recentQuery = "recent"
)

// Reach says which projects a call may look into.
type Reach bool

// An agent's calls stay in its project.
const (
	ThisProject Reach = false
	AllProjects Reach = true
)

func (r Reach) project(ws *workspace.Workspace) string {
	if r == AllProjects {
		return ""
	}
	return ws.Place.Project
}

// Hit is a result of a search, with the work that it is from.
type Hit struct {
	store.Hit
	Task
}

// Recall searches notes, checkpoints and past sessions, and the user's global notes. It first indexes whatever no watcher has.
func Recall(ws *workspace.Workspace, query store.Query, reach Reach) ([]Hit, error) {
	if len(query.Text)+len(query.File) > maxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d KB; search for a few words", maxQueryBytes>>10)
	}
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	if query.Text = strings.TrimSpace(query.Text); strings.EqualFold(query.Text, recentQuery) {
		query.Text = ""
	}
	query.Project, query.Tag, query.Category = reach.project(ws), strings.ToLower(query.Tag), NormalCategory(query.Category)
	query.File, query.Limit = fileName(ws, query.File), min(cmp.Or(query.Limit, maxHits), maxHits)
	if query.Tag == "" && query.Category == "" {
		// What is already indexed can be searched even if the store cannot be written.
		ws.Warn(engine.CatchUpProject(ws, db))
		ws.Warn(Index(ws, query.Project))
	}
	found, err := db.Search(query)
	hits := make([]Hit, len(found))
	for i := 0; err == nil && i < len(found); i++ {
		hits[i].Hit = found[i]
		hits[i].Task, err = taskAt(db, found[i].Session, found[i].At)
	}
	return hits, err
}

// fileName returns a path as the index has it. One that leads to no file here is taken as the end of a path.
func fileName(ws *workspace.Workspace, typed string) string {
	if typed == "" {
		return ""
	}
	if filepath.IsAbs(typed) || disk.Exists(typed) || strings.HasPrefix(typed, "..") {
		typed = ws.InTree(typed)
	}
	return path.Clean(strings.ReplaceAll(typed, `\`, "/"))
}
