package store

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// The columns of metaFields, as they are written and as they are read.
const (
	plainColumns = `id, session, agent, project, tree, route, agent_type, agent_id, workflow, cause,
	tokens, consumed, compactions, summary, headless, pulled_from, trusted`
	writtenColumns = plainColumns + ", dated, created"
	metaColumns    = plainColumns + ", " + dated + ", iif(created>dated, created, 0)"
	dated          = "coalesce(dated, created)"
)

func metaFields(m *checkpoint.Meta) []any {
	return []any{
		&m.ID, &m.Session, &m.Agent, &m.Project, &m.Tree, &m.Route, &m.AgentType, &m.AgentID, &m.Workflow, (*string)(&m.Trigger),
		&m.Tokens, &m.Consumed, &m.Compactions, &m.Summary, &m.Headless, &m.PulledFrom, &m.Trusted, &m.Created, &m.Order,
	}
}

// Filter selects checkpoints. An empty field matches all.
type Filter struct {
	Project, Tree, Route, Session, AgentID, AgentType, Workflow string
	Since                                                       time.Time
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
func (s *Store) Checkpoints(f Filter) ([]checkpoint.Meta, error) {
	var c sqlite.Conditions
	c.Equal("project", f.Project)
	c.Equal("tree", f.Tree)
	c.Equal("route", f.Route)
	c.Equal("session", f.Session)
	c.Equal("agent_type", f.AgentType)
	c.Add(f.AgentID != "", "agent_id<>'' AND agent_id=?", f.AgentID)
	c.Add(f.Workflow != "", "workflow<>'' AND workflow=?", f.Workflow)
	c.Add(f.Interactive, "headless=0")
	// Naming both values lets SQLite take the newest of each from the route's index and stop.
	c.Add(!f.Interactive, "headless IN (0, 1)")
	c.Add(!f.Since.IsZero(), "created>=? AND "+dated+">=?", f.Since, f.Since)
	c.Add(f.Own, "(pulled_from='' OR trusted)")
	sql := "SELECT " + metaColumns + " FROM checkpoints INDEXED BY " + f.index() + c.Where() + " ORDER BY created DESC, rowid DESC LIMIT ?"
	return get(s, func() ([]checkpoint.Meta, error) {
		if err := s.recoverFor(f); err != nil {
			return nil, err
		}
		return sqlite.Rows(s.index, metaFields, sql, c.Limited(f.Limit)...)
	})
}

// Latest returns the newest checkpoint that is not damaged, or ErrNotFound. One that is Foreign counts only
// if the user has none of their own.
func (s *Store) Latest(f Filter) (*checkpoint.Checkpoint, error) {
	if own := f; !f.Own {
		own.Own = true
		if cp, err := s.Latest(own); !errors.Is(err, ErrNotFound) {
			return cp, err
		}
	}
	return get(s, func() (*checkpoint.Checkpoint, error) {
		for tried := 0; ; tried = f.Limit {
			f.Limit = 2*tried + 1
			metas, err := s.Checkpoints(f)
			if err != nil {
				return nil, err
			}
			for _, meta := range metas[min(tried, len(metas)):] {
				if cp, err := s.load(meta); err == nil || s.passOver(err) != nil {
					return cp, err
				}
			}
			if len(metas) < f.Limit {
				return nil, fmt.Errorf("checkpoint: %w", ErrNotFound)
			}
		}
	})
}

// Checkpoint returns the checkpoint with this id, or the only one whose id starts or ends with it.
func (s *Store) Checkpoint(id string) (*checkpoint.Checkpoint, error) {
	return get(s, func() (*checkpoint.Checkpoint, error) {
		meta, err := s.resolve("", id)
		if err != nil {
			return nil, err
		}
		return s.load(meta)
	})
}

// Load returns a checkpoint that Checkpoints has listed.
func (s *Store) Load(meta checkpoint.Meta) (*checkpoint.Checkpoint, error) {
	return get(s, func() (*checkpoint.Checkpoint, error) { return s.load(meta) })
}

// resolve finds a checkpoint, of any project if none is given.
func (s *Store) resolve(project, id string) (checkpoint.Meta, error) {
	part := strings.ToLower(id)
	if !SafeName(part) {
		return checkpoint.Meta{}, fmt.Errorf("checkpoint %q: %w", id, ErrNotFound)
	}
	if err := s.recoverNamed(func(name string) bool { return strings.Contains(idOf(name), part) }); err != nil {
		return checkpoint.Meta{}, err
	}
	suffix := "substr(id, -length(?1))=?1"
	if len(part) >= 6 {
		suffix += " AND substr(id, -6)=substr(?1, -6)"
	}
	for _, match := range []string{"id=?1", "(id BETWEEN ?1 AND ?1||'~' OR " + suffix + ")"} {
		found, err := sqlite.Rows(s.index, metaFields, "SELECT "+metaColumns+" FROM checkpoints WHERE "+match+" AND ?2 IN ('', +project) LIMIT 2", part, project)
		switch {
		case err != nil:
			return checkpoint.Meta{}, err
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return checkpoint.Meta{}, fmt.Errorf("checkpoint %q is %w: it could be %s or %s; give more of the id", id, ErrAmbiguous, found[0].ID, found[1].ID)
		}
	}
	return checkpoint.Meta{}, fmt.Errorf("checkpoint %q: %w", id, ErrNotFound)
}

// load reads a checkpoint without what is forgotten, which its blob holds until it is erased.
func (s *Store) load(meta checkpoint.Meta) (*checkpoint.Checkpoint, error) {
	gone, goneErr := s.unerasedIn(meta.Project)
	_, cp, err := readCheckpoint(s.blobs, checkpointName(meta))
	if err = errors.Join(err, goneErr); err != nil {
		return nil, err
	}
	cp, _ = gone.Checkpoint(cp)
	return cp, nil
}

// RouteSummary describes one line of work.
type RouteSummary struct {
	Route       string          `json:"route"`
	Checkpoints int             `json:"checkpoints"`
	Created     time.Time       `json:"created"`
	Latest      checkpoint.Meta `json:"latest"`
}

// Routes lists the routes of a work tree, or with no tree of the project, the most recently saved first.
func (s *Store) Routes(project, tree string) ([]RouteSummary, error) {
	var c sqlite.Conditions
	c.Equal("tree", tree)
	c.Add(tree == "", "project=?", project)
	sql := "SELECT route, count(*), min(created) FROM checkpoints" + c.Where() + " GROUP BY route ORDER BY max(created) DESC"
	return get(s, func() ([]RouteSummary, error) {
		if err := s.recoverFor(Filter{Tree: tree}); err != nil {
			return nil, err
		}
		routes, err := sqlite.Rows(s.index, func(r *RouteSummary) []any { return []any{&r.Route, &r.Checkpoints, &r.Created} }, sql, c.Args()...)
		for i := 0; err == nil && i < len(routes); i++ {
			var latest []checkpoint.Meta
			if latest, err = s.Checkpoints(Filter{Project: project, Tree: tree, Route: routes[i].Route, Limit: 1}); len(latest) > 0 {
				routes[i].Latest = latest[0]
			}
		}
		return routes, err
	})
}
