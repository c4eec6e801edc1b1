package index

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
)

// The columns of metaFields, as they are written and as they are read.
const (
	plainColumns = `id, session, agent, project, tree, route, agent_type, agent_id, workflow, cause,
	tokens, consumed, compactions, summary, headless, pulled_from, trusted, title, branch, stage, awaits`
	writtenColumns = plainColumns + ", work, dated, created"
	// A checkpoint that names no work is filed under its session.
	metaColumns = plainColumns + ", iif(work=session, '', work), " + dated + ", iif(created>dated, created, 0)"
	dated       = "coalesce(dated, created)"
)

func metaFields(m *checkpoint.Meta) []any {
	return []any{
		&m.ID, &m.Session, &m.Agent, &m.Project, &m.Tree, &m.Route, &m.AgentType, &m.AgentID, &m.Workflow, (*string)(&m.Trigger),
		&m.Tokens, &m.Consumed, &m.Compactions, &m.Summary, &m.Headless, &m.PulledFrom, &m.Trusted,
		&m.Work.Title, &m.Work.Branch, (*string)(&m.Work.Stage), &m.Work.AwaitsCommit, &m.Work.ID, &m.Created, &m.Order,
	}
}

// Filter selects checkpoints. An empty field matches all.
type Filter struct {
	Project, Tree, Route, Session, AgentID, AgentType, Workflow, Work string
	Since                                                             time.Time
	// Interactive leaves out the checkpoints of headless runs.
	Interactive bool
	// Own leaves out the checkpoints that are Foreign.
	Own   bool
	Limit int
}

// index names the narrowest index, so that the cost of a query never rests on the planner's guess.
func (f Filter) index() string {
	switch {
	case f.Session != "":
		return "checkpoints_session"
	case f.Work != "":
		return "checkpoints_work"
	case f.Workflow != "":
		return "checkpoints_workflow"
	case f.AgentID != "":
		return "checkpoints_agent"
	case f.Tree != "" && f.Route != "":
		return "checkpoints_route"
	case f.Tree != "":
		return "checkpoints_tree"
	case f.Project != "":
		return "checkpoints_project"
	}
	return "checkpoints_created"
}

// Checkpoints lists checkpoints, the last saved first.
func (x *Index) Checkpoints(f Filter) ([]checkpoint.Meta, error) {
	var c sqlite.Conditions
	c.Equal("project", f.Project)
	c.Equal("tree", f.Tree)
	c.Equal("route", f.Route)
	c.Equal("session", f.Session)
	c.Equal("work", f.Work)
	c.Equal("agent_type", f.AgentType)
	c.Add(f.AgentID != "", "agent_id<>'' AND agent_id=?", f.AgentID)
	c.Add(f.Workflow != "", "workflow<>'' AND workflow=?", f.Workflow)
	c.Add(f.Interactive, "headless=0")
	// Naming both values lets SQLite take the newest of each from the route's index and stop.
	c.Add(!f.Interactive, "headless IN (0, 1)")
	c.Add(!f.Since.IsZero(), "created>=? AND "+dated+">=?", f.Since, f.Since)
	c.Add(f.Own, "(pulled_from='' OR trusted)")
	return x.CheckpointsWhere(" INDEXED BY "+f.index()+c.Where()+" ORDER BY created DESC, rowid DESC LIMIT ?", c.Limited(f.Limit)...)
}

// CheckpointsWhere lists the checkpoints that some clauses select. Only constant text may be in those.
func (x *Index) CheckpointsWhere(clauses string, args ...any) ([]checkpoint.Meta, error) {
	return sqlite.Rows(x.DB, metaFields, "SELECT "+metaColumns+" FROM checkpoints"+clauses, args...)
}

// FindCheckpoint returns the one with this id, or the only one whose id starts or ends with it. It looks in all
// projects if none is given.
func (x *Index) FindCheckpoint(project, id string) (checkpoint.Meta, error) {
	part := strings.ToLower(id)
	suffix := "substr(id, -length(?1))=?1"
	if len(part) >= 6 {
		suffix += " AND substr(id, -6)=substr(?1, -6)"
	}
	for _, match := range []string{"id=?1", "(id BETWEEN ?1 AND ?1||'~' OR " + suffix + ")"} {
		found, err := x.CheckpointsWhere(" WHERE "+match+" AND ?2 IN ('', +project) LIMIT 2", part, project)
		switch {
		case err != nil:
			return checkpoint.Meta{}, err
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return checkpoint.Meta{}, fmt.Errorf("checkpoint %q is %w: it could be %s or %s; give more of the id", id, storeerr.ErrAmbiguous, found[0].ID, found[1].ID)
		}
	}
	return checkpoint.Meta{}, fmt.Errorf("checkpoint %q: %w", id, storeerr.ErrNotFound)
}

// RouteSummary describes one line of work.
type RouteSummary struct {
	Route       string          `json:"route"`
	Checkpoints int             `json:"checkpoints"`
	Created     time.Time       `json:"created"`
	Latest      checkpoint.Meta `json:"latest"`
}

// Routes lists the routes of a work tree, or with no tree of the project, the most recently saved first.
func (x *Index) Routes(project, tree string) ([]RouteSummary, error) {
	var c sqlite.Conditions
	c.Equal("tree", tree)
	c.Add(tree == "", "project=?", project)
	sql := "SELECT route, count(*), min(created) FROM checkpoints" + c.Where() + " GROUP BY route ORDER BY max(created) DESC"
	routes, err := sqlite.Rows(x.DB, func(r *RouteSummary) []any { return []any{&r.Route, &r.Checkpoints, &r.Created} }, sql, c.Args()...)
	for i := 0; err == nil && i < len(routes); i++ {
		var latest []checkpoint.Meta
		if latest, err = x.Checkpoints(Filter{Project: project, Tree: tree, Route: routes[i].Route, Limit: 1}); len(latest) > 0 {
			routes[i].Latest = latest[0]
		}
	}
	return routes, err
}

// PutInOrder makes a new checkpoint sort after those of its work tree that were saved before it, whatever
// the clock said then: those with an earlier date and, unless it is a past session's, those dated after now.
func (x *Index) PutInOrder(m *checkpoint.Meta, now time.Time) error {
	last, err := sqlite.One[time.Time](x.DB, "SELECT created FROM checkpoints INDEXED BY checkpoints_tree WHERE tree=?1 AND created>?2"+
		" AND ("+dated+"<=?2 OR ?3 AND "+dated+">?4) ORDER BY created DESC LIMIT 1",
		m.Tree, m.Created, m.Trigger != checkpoint.TriggerHistory, now)
	if err != nil || last.IsZero() {
		return err
	}
	// One that is dated back goes between two, where only the order of rows can tell it from the earlier.
	between, err := sqlite.One[bool](x.DB, "SELECT 1 FROM checkpoints INDEXED BY checkpoints_tree WHERE tree=? AND created>? LIMIT 1", m.Tree, last)
	if m.Order = last; !between {
		m.Order = last.Add(time.Nanosecond)
	}
	return err
}

// AddCheckpoint keeps a row that is there, which a sweep made from the same blob.
func (x *Index) AddCheckpoint(c checkpoint.Stored) error {
	if x.added = true; c.Order.IsZero() {
		c.Order = c.Created
	}
	c.Work.ID = c.WorkID()
	if err := x.Exec(addCheckpointSQL(), storedFields(&c)...); err != nil {
		return err
	}
	return x.fileUnderWork(c.Meta)
}

func storedFields(c *checkpoint.Stored) []any { return append(metaFields(&c.Meta), &c.Pins, &c.Bytes) }

func addCheckpointSQL() string {
	return "INSERT OR IGNORE INTO checkpoints(" + writtenColumns + ", pins, bytes) VALUES" + sqlite.Values(storedFields(&checkpoint.Stored{}))
}

// PrepareSave compiles the statements of a save, so that its transaction is short.
func (x *Index) PrepareSave() error {
	return errors.Join(x.Prepare(updateSessionSQL()), x.Prepare(putStateSQL), x.Prepare(addCheckpointSQL()), x.Prepare(electSQL))
}

// SizedCheckpoints is CheckpointsWhere with the pins and the size of each blob, the oldest first.
func (x *Index) SizedCheckpoints(where string, args ...any) ([]checkpoint.Stored, error) {
	return sqlite.Rows(x.DB, storedFields, "SELECT "+metaColumns+", pins, bytes FROM checkpoints"+where+" ORDER BY created, rowid", args...)
}

// HasCheckpoint reports whether a checkpoint has a row.
func (x *Index) HasCheckpoint(id string) (bool, error) {
	return sqlite.One[bool](x.DB, "SELECT 1 FROM checkpoints WHERE id=?", id)
}

// CheckpointIDs returns those that have.
func (x *Index) CheckpointIDs() (map[string]bool, error) {
	ids, err := sqlite.Column[string](x.DB, "SELECT id FROM checkpoints")
	known := make(map[string]bool, len(ids))
	for _, id := range ids {
		known[id] = true
	}
	return known, err
}

// DeleteCheckpoints queues the rest of each session for search, since a line that was found through
// a removed checkpoint may be in others too.
func (x *Index) DeleteCheckpoints(metas []checkpoint.Meta) error {
	queued := map[string]bool{}
	for _, m := range metas {
		work, err := sqlite.One[string](x.DB, "DELETE FROM checkpoints WHERE id=? RETURNING work", m.ID)
		if err == nil {
			err = x.ElectLatest(work)
		}
		if err == nil && !queued[m.Session] {
			queued[m.Session], err = true, x.QueueForSearch(m.Session)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// QueueForSearch has all of a session's checkpoints indexed again.
func (x *Index) QueueForSearch(session string) error {
	return x.Exec("UPDATE checkpoints SET indexed=0 WHERE session=? AND indexed<>0", session)
}
