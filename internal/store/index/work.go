package index

import (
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
		err := x.Exec("UPDATE checkpoints INDEXED BY checkpoints_session SET work=? WHERE session=? AND work=? AND created<=?", m.Work.ID, m.Session, mistaken, m.Order)
		if err == nil {
			err = x.ElectLatest(mistaken)
		}
		if err != nil {
			return err
		}
	}
	return x.ElectLatest(m.Work.ID)
}

// WorkFilter selects a project's pieces of work. Any other field that is empty matches all, and with an ID so does Project.
type WorkFilter struct {
	Project, ID, Route string
	// Tree selects the work that is in hand there: that of Branch, and that of no branch which was last done in Tree.
	// With no Branch, it selects all that was last done in Tree.
	Tree, Branch string
	// Scripted selects either the work of headless runs, or else the rest. It counts only with a Tree.
	Scripted bool
	// Open leaves out work that is committed, and that of headless runs on no route.
	Open bool
	// Own leaves out work that is Foreign.
	Own   bool
	Since time.Time
	Limit int
}

// Work lists the latest checkpoint of each piece of work, the last saved first.
func (x *Index) Work(f WorkFilter) ([]checkpoint.Meta, error) {
	var c sqlite.Conditions
	index := " INDEXED BY work_project"
	switch {
	case f.ID != "":
		index = ""
		c.Equal("work_id", f.ID)
	case f.Tree != "" && f.Branch != "":
		index = " INDEXED BY work_branch"
		c.Add(true, "on_branch IN (?, '') AND (on_branch<>'' OR tree=?)", f.Branch, f.Tree)
	default:
		c.Equal("tree", f.Tree)
		c.Add(!f.Open, "listed IN (0, 1)") // Naming both values lets SQLite take the newest of each and stop.
	}
	c.Add(f.Project != "" || f.ID == "", "in_project=?", f.Project)
	c.Add(f.Tree != "", "scripted=?", f.Scripted)
	c.Add(f.Open, "listed=1")
	c.Equal("route", f.Route)
	c.Add(f.Own, "(pulled_from='' OR trusted)")
	c.Add(!f.Since.IsZero(), "saved>=?", f.Since)
	sql := "SELECT " + metaColumns + " FROM work" + index + " CROSS JOIN checkpoints ON id=latest" + c.Where() + " ORDER BY saved DESC, checkpoints.rowid DESC LIMIT ?"
	return sqlite.Rows(x.DB, metaFields, sql, c.Limited(f.Limit)...)
}

// SessionsStartingWith returns the ids of up to two of a project's sessions that start with a text and have checkpoints.
func (x *Index) SessionsStartingWith(project, start string) ([]string, error) {
	return sqlite.Column[string](x.DB, "SELECT DISTINCT session FROM checkpoints INDEXED BY checkpoints_session"+
		" WHERE session BETWEEN ?1 AND ?1||'~' AND ?2 IN ('', project) LIMIT 2", start, project)
}
