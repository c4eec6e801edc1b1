// Package work lists a repository's pieces of work, and finds the one that a person or a new start means.
// A piece of work is given as its latest checkpoint.
package work

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/store/search"
	"ckpt/internal/sys/wording"
)

// List returns the work of all the repository's work trees, the most recently active first: all of it,
// or what is not committed. A limit of 0 is none.
func List(ws *workspace.Workspace, all bool, limit int) ([]checkpoint.Meta, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	work, err := db.Work(store.WorkFilter{Project: ws.Place.Project, Open: !all, Limit: limit})
	branch, _ := ws.Location.Branch()
	followRenames(ws, work, branch)
	return work, err
}

// followRenames gives a branch's present name to the work that was saved under a former one.
func followRenames(ws *workspace.Workspace, work []checkpoint.Meta, branch string) {
	if !filepath.IsLocal(branch) {
		return
	}
	former := ws.Location.FormerNames(branch)
	for i := range work {
		if slices.Contains(former, work[i].Work.Branch) {
			work[i].Work.Branch = ws.Clean(branch)
		}
	}
}

// Find returns the work that has an id, or a checkpoint, session or hit with that id, or that a route names, or
// whose title, latest request or branch has all of some words.
func Find(ws *workspace.Workspace, name string) (checkpoint.Meta, error) {
	db, err := ws.Store()
	if err != nil {
		return checkpoint.Meta{}, err
	}
	found, err := ByID(db, ws.Place.Project, name)
	if errors.Is(err, store.ErrNotFound) {
		if _, noteErr := db.Note(name); noteErr == nil {
			return found, fmt.Errorf("%s is a note, which belongs to no piece of work; `ckpt resume` lists the work", name)
		}
		found, err = byWords(ws, name)
	}
	return found, err
}

// ByID is Find for ids alone. It takes the start of a session's id, and the start or end of a checkpoint's.
func ByID(db *store.Store, project, id string) (checkpoint.Meta, error) {
	const shortestPart = 6 // A word such as "add" or "workflow" is not to be taken for part of an id.
	if latest, err := db.Work(store.WorkFilter{Project: project, ID: strings.ToLower(id)}); err != nil || len(latest) > 0 {
		return first(latest), err
	}
	saved, err := db.Checkpoints(store.Filter{Project: project, Session: id, Limit: 1})
	switch {
	case err != nil || len(saved) > 0:
	case search.IsID(id):
		saved, err = byHit(db, project, id)
	case checkpoint.IsLineID(id):
		saved, err = ByLine(db, project, id)
	case len(id) >= shortestPart && (strings.ContainsAny(id, "0123456789") || strings.Trim(id, "abcdef") == ""):
		saved, err = ByPartOfID(db, project, id)
	}
	if err != nil || len(saved) == 0 {
		return checkpoint.Meta{}, cmp.Or(err, notFound(id))
	}
	latest, err := db.Work(store.WorkFilter{Project: project, ID: saved[0].WorkID()})
	return first(append(latest, saved[0])), err
}

// byHit returns the checkpoint that followed a place in a conversation, if there is one.
func byHit(db *store.Store, project, id string) ([]checkpoint.Meta, error) {
	excerpt, err := db.Around(project, id, 1)
	if err != nil {
		return nil, err
	}
	return db.CheckpointAfter(excerpt.Session.ID, excerpt.At)
}

// ByLine returns the latest checkpoint that has a line, if a recent one does. Lines are not indexed by their ids.
func ByLine(db *store.Store, project, id string) ([]checkpoint.Meta, error) {
	const recent = 200
	metas, err := db.Checkpoints(store.Filter{Project: project, Limit: recent})
	for i, meta := range metas {
		if saved, err := db.Load(meta); err == nil && slices.ContainsFunc(saved.Items, func(item checkpoint.Item) bool { return item.ID() == id }) {
			return metas[i : i+1], nil
		}
	}
	return nil, err
}

// ByPartOfID returns the checkpoint, or else the latest of the session, that a part of an id names, if there is one.
func ByPartOfID(db *store.Store, project, id string) ([]checkpoint.Meta, error) {
	if saved, err := db.FindCheckpoint(project, id); !errors.Is(err, store.ErrNotFound) {
		return []checkpoint.Meta{saved}, err
	}
	sessions, err := db.SessionsStartingWith(project, id)
	switch {
	case err != nil || len(sessions) == 0:
		return nil, err
	case len(sessions) > 1:
		return nil, fmt.Errorf("session %.80q is %w: it could be %s or %s; give more of the id", id, store.ErrAmbiguous, sessions[0], sessions[1])
	}
	return db.Checkpoints(store.Filter{Session: sessions[0], Limit: 1})
}

// byWords looks at older work only if none of the latest matches.
func byWords(ws *workspace.Workspace, name string) (checkpoint.Meta, error) {
	const latest = 200
	words := strings.Fields(strings.ToLower(name))
	if named := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains([]string{"the", "my", "our", "work", "task", "on"}, word)
	}); len(named) > 0 {
		words = named
	}
	for _, limit := range []int{latest, 0} {
		work, err := List(ws, true, limit)
		if err != nil {
			return checkpoint.Meta{}, err
		}
		more := len(work) == latest
		followRenames(ws, work, name)
		if work = matching(work, words); len(work) == 1 {
			return work[0], nil
		} else if len(work) > 1 {
			return checkpoint.Meta{}, ambiguous(ws, name, work)
		} else if !more {
			break
		}
	}
	return checkpoint.Meta{}, notFound(name)
}

// matching returns the best matches: a route's or branch's very name goes before words, and open work before finished.
func matching(work []checkpoint.Meta, words []string) []checkpoint.Meta {
	var best []checkpoint.Meta
	bestRank, name := 1, strings.Join(words, " ")
	for _, m := range work {
		rank := 0
		text := strings.ToLower(m.Work.Title + "\n" + m.Summary + "\n" + m.Work.Branch + "\n" + Name(m))
		switch {
		case len(words) == 0:
		case strings.EqualFold(Name(m), name):
			rank = 6
		case strings.EqualFold(m.Work.Branch, name):
			rank = 4
		case !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }):
			rank = 2
		}
		if rank > 0 && !m.Work.Finished() {
			rank++
		}
		if rank > bestRank {
			best, bestRank = nil, rank
		}
		if rank == bestRank {
			best = append(best, m)
		}
	}
	return best
}

// Name returns the route that names a piece of work, or "".
func Name(m checkpoint.Meta) string {
	if m.Route == checkpoint.DefaultRoute {
		return ""
	}
	return m.Route
}

// Quote gives a piece of work's title inside a sentence.
func Quote(m checkpoint.Meta) string {
	const longest = 80
	if m.Title() == "" {
		return "untitled work"
	}
	return "“" + wording.OneLine(m.Title(), longest) + "”"
}

func ambiguous(ws *workspace.Workspace, name string, work []checkpoint.Meta) error {
	const shown = 8
	var lines strings.Builder
	for _, m := range work[:min(len(work), shown)] {
		fmt.Fprintf(&lines, "\n  %s  %s, %s", m.WorkID(), Quote(m), wording.Age(ws.Now().Sub(m.Created)))
	}
	return fmt.Errorf("%.80q is %w: it fits %d pieces of work; give one's id, or more words:%s", name, store.ErrAmbiguous, len(work), lines.String())
}

func notFound(name string) error {
	return fmt.Errorf("work %.80q %w in this repository; `ckpt resume --all` lists what there is", name, store.ErrNotFound)
}

func first(work []checkpoint.Meta) checkpoint.Meta {
	if len(work) == 0 {
		return checkpoint.Meta{}
	}
	return work[0]
}
