package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// lineSearchDepth is how many of a work tree's latest checkpoints are searched for a line to forget.
const lineSearchDepth = 50

// Forget removes a note, a checkpoint, a session, or the line of a brief that has this id.
func (e *Engine) Forget(id string) (store.Forgotten, error) {
	db, err := e.store()
	if err != nil {
		return store.Forgotten{}, err
	}
	if checkpoint.IsLineID(id) {
		return e.forgetLine(db, id, func(item checkpoint.Item) bool { return item.ID() == id })
	}
	forgotten, err := db.Forget(e.Place.Project, id)
	if errors.Is(err, store.ErrNotFound) {
		return forgotten, fmt.Errorf("%.80q is no note, checkpoint or session of this project; `ckpt recall`, `ckpt list` and `ckpt show --explain` show the ids, and --line takes a line's text", id)
	}
	return forgotten, errors.Join(err, e.refreshExports(db, forgotten.Checkpoints))
}

// ForgetLine removes the one line of a recent brief that holds this text.
func (e *Engine) ForgetLine(text string) (store.Forgotten, error) {
	db, err := e.store()
	if err != nil {
		return store.Forgotten{}, err
	}
	wanted := checkpoint.Plain(strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "- "), "…"))
	if wanted == "" {
		return store.Forgotten{}, errors.New("the line has no text; copy some of it from `ckpt show`")
	}
	return e.forgetLine(db, text, func(item checkpoint.Item) bool { return strings.Contains(checkpoint.Plain(item.Text), wanted) })
}

func (e *Engine) forgetLine(db *store.Store, named string, matches func(checkpoint.Item) bool) (store.Forgotten, error) {
	found, err := e.findLines(db, matches)
	if err != nil {
		return store.Forgotten{}, err
	}
	if exact := slices.IndexFunc(found, func(item checkpoint.Item) bool { return item.ID() == checkpoint.LineID(named) }); exact >= 0 {
		found[0], found[exact] = found[exact], found[0]
	} else {
		slices.SortStableFunc(found, func(a, b checkpoint.Item) int { return len(a.Text) - len(b.Text) })
	}
	// A rule also stands in the request that gave it.
	quoting := slices.DeleteFunc(slices.Clone(found), func(item checkpoint.Item) bool {
		return item.ID() != found[0].ID() && (item.Spans == nil || !strings.Contains(item.Text, found[0].Text))
	})
	if len(found) == 0 || len(quoting) < len(found) && found[0].ID() != checkpoint.LineID(named) {
		return store.Forgotten{}, fmt.Errorf("%d lines of the latest briefs match %.80q; `ckpt show --explain` gives each line's id", len(found), named)
	}
	for _, line := range quoting {
		err = errors.Join(err, e.forgetItem(db, line))
	}
	return store.Forgotten{Kind: store.KindLine, ID: found[0].ID()}, err
}

func (e *Engine) forgetItem(db *store.Store, line checkpoint.Item) error {
	// A pinned note may be global, or be shown with its origin before its text.
	if note, ok := strings.CutPrefix(line.Source, noteSource); ok && line.Pinned {
		if _, err := db.Forget(e.Place.Project, note); err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	err := e.retractInEachSession(db, e.Place.Project, func(row store.Session) retraction {
		if session.Holds(row.State, line.Text) {
			return retraction{lines: []string{line.Text}}
		}
		return retraction{}
	})
	// The store goes last, since it also scrubs the pages that held the old states.
	return errors.Join(err, db.ForgetLine(e.Place.Project, line.Text), e.refreshExports(db, nil))
}

// findLines returns the matching lines of the pins, or else of the newest checkpoint that has any.
func (e *Engine) findLines(db *store.Store, matches func(checkpoint.Item) bool) ([]checkpoint.Item, error) {
	items, err := e.pins(e.Place.Project)
	if err != nil {
		return nil, err
	}
	metas, err := db.Checkpoints(store.Filter{Tree: e.Place.Tree, Limit: lineSearchDepth})
	for ; ; metas = metas[1:] {
		items = slices.DeleteFunc(items, func(item checkpoint.Item) bool { return !matches(item) })
		if len(items) > 0 || len(metas) == 0 {
			return slices.CompactFunc(items, func(a, b checkpoint.Item) bool { return a.ID() == b.ID() }), err
		}
		if saved, err := db.Load(metas[0]); err == nil {
			items = saved.Items
		}
	}
}
