package index

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// The table work names the latest checkpoint of each piece of work, so that listing work never reads the others.

// electSQL passes over a checkpoint that a command saved only to hold the files. Work is scripted if headless
// runs both began it and saved it last, and is listed as open unless it is committed, or is a script's and has no name.
const electSQL = `INSERT OR REPLACE INTO work
SELECT work, id, project, branch, script, stage<>'committed' AND NOT (script AND route='default'), created FROM (
  SELECT work, id, project, branch, stage, route, created,
    headless AND (SELECT headless FROM checkpoints INDEXED BY checkpoints_work WHERE work=?1 ORDER BY created LIMIT 1) AS script
  FROM checkpoints INDEXED BY checkpoints_work WHERE work=?1 AND NOT (headless AND agent='manual' AND cause IN ('risky', 'rewind'))
  ORDER BY created DESC, rowid DESC LIMIT 1)`

// ElectLatest brings the row of a piece of work level with its checkpoints.
func (x *Index) ElectLatest(work string) error {
	if err := x.Exec(electSQL, work); err != nil || x.Changes() > 0 {
		return err
	}
	return x.Exec("DELETE FROM work WHERE work_id=?", work)
}

// fileUnderWork follows the adding of a checkpoint.
func (x *Index) fileUnderWork(m checkpoint.Meta) error {
	if mistaken := m.Work.Replaces; mistaken != "" {
		err := x.Exec("UPDATE checkpoints INDEXED BY checkpoints_session SET work=? WHERE session=? AND work=? AND created>? AND created<=?",
			m.Work.ID, m.Session, mistaken, m.Work.ReplacesAfter, m.Order)
		if err == nil {
			err = errors.Join(x.Exec("UPDATE checkpoints SET replaces=?, replaces_after=? WHERE id=?", mistaken, m.Work.ReplacesAfter, m.ID), x.ElectLatest(mistaken))
		}
		if err != nil {
			return err
		}
	}
	return x.ElectLatest(m.Work.ID)
}

// AdoptCheckpoint is AddCheckpoint for one that was saved earlier or elsewhere. Those come in any order,
// so a later one of its session may already have said that it belongs to other work.
func (x *Index) AdoptCheckpoint(c checkpoint.Stored) error {
	work, err := sqlite.One[string](x.DB, "SELECT work FROM checkpoints INDEXED BY checkpoints_session"+
		" WHERE session=?1 AND created>=?2 AND replaces=?3 AND replaces_after<?2 ORDER BY created LIMIT 1", c.Session, cmp.Or(c.Order, c.Created), c.WorkID())
	if err != nil {
		return err
	}
	c.Work.ID = cmp.Or(work, c.Work.ID)
	return x.AddCheckpoint(c)
}

// WorkFilter selects a project's pieces of work. Any other field that is empty matches all, and with an ID so does Project.
type WorkFilter struct {
	Project, ID, Route string
	// Tree selects the work that is in hand there: that of Branches, and that of no branch which was last done in Tree.
	Tree     string
	Branches []string
	// AnyBranch, in place of Branches, selects all that was last done in Tree.
	AnyBranch bool
	// Scripted selects either the work of headless runs, or else the rest. It counts only with a Tree.
	Scripted bool
	// Open leaves out work that is committed, and that of headless runs on no route.
	Open bool
	// Own leaves out work that is Foreign.
	Own   bool
	Limit int
}

// Work lists the latest checkpoint of each piece of work, the last saved first.
func (x *Index) Work(f WorkFilter) ([]checkpoint.Meta, error) {
	var all []checkpoint.Meta
	// Each range of an index is read by itself, so that SQLite takes its newest and stops.
	for _, r := range f.ranges() {
		var c sqlite.Conditions
		c.Add(true, r.term, r.args...)
		c.Add(f.Project != "" || f.ID == "", "in_project=?", f.Project)
		c.Add(f.Tree != "", "scripted=?", f.Scripted)
		c.Add(f.Open, "listed=1")
		c.Equal("route", f.Route)
		c.Add(f.Own, "(pulled_from='' OR trusted)")
		sql := "SELECT " + metaColumns + " FROM work" + r.index + " CROSS JOIN checkpoints ON id=latest" + c.Where() + " ORDER BY saved DESC, checkpoints.rowid DESC LIMIT ?"
		found, err := sqlite.Rows(x.DB, metaFields, sql, c.Limited(f.Limit)...)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	order := func(m checkpoint.Meta) time.Time { return cmp.Or(m.Order, m.Created) }
	slices.SortStableFunc(all, func(a, b checkpoint.Meta) int { return order(b).Compare(order(a)) })
	if f.Limit > 0 {
		all = all[:min(len(all), f.Limit)]
	}
	return all, nil
}

type workRange struct {
	index, term string
	args        []any
}

func (f WorkFilter) ranges() []workRange {
	const byProject, byBranch = " INDEXED BY work_project", " INDEXED BY work_branch"
	switch {
	case f.ID != "":
		return []workRange{{"", "work_id=?", []any{f.ID}}}
	case f.Tree != "" && !f.AnyBranch:
		ranges := []workRange{{byBranch, "on_branch='' AND tree=?", []any{f.Tree}}}
		for _, branch := range slices.Compact(slices.Sorted(slices.Values(f.Branches))) {
			ranges = append(ranges, workRange{byBranch, "on_branch=?", []any{branch}})
		}
		return ranges
	case f.Open:
		return []workRange{{byProject, "?1 IN ('', tree)", []any{f.Tree}}}
	}
	return []workRange{{byProject, "listed=1 AND ?1 IN ('', tree)", []any{f.Tree}}, {byProject, "listed=0 AND ?1 IN ('', tree)", []any{f.Tree}}}
}

// SessionsStartingWith returns the ids of up to two of a project's sessions that start with a text and have checkpoints.
func (x *Index) SessionsStartingWith(project, start string) ([]string, error) {
	return sqlite.Column[string](x.DB, "SELECT DISTINCT session FROM checkpoints INDEXED BY checkpoints_session"+
		" WHERE session BETWEEN ?1 AND ?1||'~' AND ?2 IN ('', project) LIMIT 2", start, project)
}

// SetOutcome changes a checkpoint's stage and branch, and whether it awaits a commit.
func (x *Index) SetOutcome(m checkpoint.Meta) error {
	err := x.Exec("UPDATE checkpoints SET stage=?, branch=?, awaits=? WHERE id=?", string(m.Work.Stage), m.Work.Branch, m.Work.AwaitsCommit, m.ID)
	return errors.Join(err, x.ElectLatest(m.WorkID()))
}
