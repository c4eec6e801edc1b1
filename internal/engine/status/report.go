package status

import (
	"cmp"
	"errors"
	"slices"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/overview"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// Report gathers the checkpoints of this work tree that pass the filter, and the work that they belong to.
// The filter's Session is any name that Timeline takes, and may be that of another work tree's session.
func Report(ws *workspace.Workspace, filter store.Filter) (overview.Report, error) {
	db, err := ws.Store()
	if err != nil {
		return overview.Report{}, err
	}
	if filter.Tree = ws.Place.Tree; filter.Session != "" {
		row, err := caller.FindSession(ws, db, filter.Session)
		if err != nil {
			return overview.Report{}, err
		}
		filter.Session, filter.Tree = row.ID, row.Tree
	}
	report := overview.Report{Tree: filter.Tree, Created: ws.Now()}
	limit := filter.Limit
	if limit > 0 {
		filter.Limit++
	}
	listed, err := db.Checkpoints(filter)
	if err != nil {
		return report, err
	}
	if len(listed) == 0 {
		return report, nothingToShow(ws, filter)
	}
	if report.Partial = limit > 0 && len(listed) > limit; report.Partial {
		listed = listed[:limit]
	}
	r := reporter{ws: ws, db: db, entries: map[string]overview.Entry{}}
	if err = r.read(&report, listed, filter.Session == "" && filter.Route == ""); err == nil {
		report.Sessions, err = r.sessions(listed)
	}
	return report, err
}

// reporter reads each checkpoint that a report needs once.
type reporter struct {
	ws    *workspace.Workspace
	db    *store.Store
	notes rules.Notes
	// entries holds the checkpoints whose briefs are needed, by id.
	entries map[string]overview.Entry
}

// read goes through every checkpoint of the report's work, in any work tree and past any limit, since
// a rule may have first appeared there. With others, the repository's other open work is listed too.
func (r *reporter) read(report *overview.Report, listed []checkpoint.Meta, others bool) error {
	project := listed[0].Project
	all, err := r.db.Checkpoints(store.Filter{Project: project})
	if err != nil {
		return err
	}
	if r.notes, err = rules.Of(r.ws, project); err != nil {
		return err
	}
	latest, err := r.db.Work(store.WorkFilter{Project: project})
	if err != nil {
		return err
	}
	shown, inReport := map[string]bool{}, map[string]bool{}
	for _, meta := range listed {
		shown[meta.ID], inReport[meta.WorkID()] = true, true
	}
	latest = slices.DeleteFunc(latest, func(m checkpoint.Meta) bool {
		return !inReport[m.WorkID()] && (!others || m.Tree == report.Tree || m.Work.Finished() || m.Headless)
	})
	for _, meta := range latest {
		shown[meta.ID] = true
	}
	var statements overview.Statements
	agents, counted := map[string][]string{}, map[[2]string]bool{}
	for _, meta := range slices.Backward(all) {
		work := meta.WorkID()
		if key := [2]string{work, meta.Session}; !counted[key] {
			agents[work], counted[key] = append(agents[work], meta.Agent), true
		}
		if !inReport[work] && !shown[meta.ID] {
			continue
		}
		saved, err := r.load(meta, shown[meta.ID])
		if err != nil {
			return err
		}
		if saved != nil && inReport[work] {
			statements.Add(meta, saved.Items)
		}
	}
	for _, meta := range latest {
		report.Work = append(report.Work, overview.Work{Meta: meta, Agents: agents[meta.WorkID()], Open: firstOpen(r.entries[meta.ID].Lines)})
	}
	report.Statements = statements.List(r.notes)
	return nil
}

func firstOpen(lines []brief.Bullet) brief.Bullet {
	for _, line := range lines {
		if line.Section == checkpoint.Failing || line.Section == checkpoint.Next {
			return line
		}
	}
	return brief.Bullet{}
}

// load reads a checkpoint, and keeps its entry if that is wanted. It returns nil for a damaged one, which
// must not cost the report all the others.
func (r *reporter) load(meta checkpoint.Meta, wanted bool) (*checkpoint.Checkpoint, error) {
	saved, err := r.db.Load(meta)
	if err != nil {
		r.ws.Warn(err)
		r.entries[meta.ID] = overview.Entry{Meta: meta, Problem: r.ws.Clean(err.Error())}
		return nil, nil
	}
	if wanted {
		text, err := render.AsItWas(r.ws, saved, r.notes)
		if err != nil {
			return nil, err
		}
		r.entries[meta.ID] = overview.Entry{Meta: meta, Brief: text.Text, Lines: text.Bullets(), Code: saved.Code}
	}
	return saved, nil
}

func (r *reporter) entry(meta checkpoint.Meta) (_ overview.Entry, err error) {
	if _, loaded := r.entries[meta.ID]; !loaded {
		_, err = r.load(meta, true)
	}
	return r.entries[meta.ID], err
}

// sessions groups checkpoints, which come newest first.
func (r *reporter) sessions(listed []checkpoint.Meta) ([]overview.SessionHistory, error) {
	var order []string
	of := map[string][]checkpoint.Meta{}
	for _, meta := range listed {
		if of[meta.Session] == nil {
			order = append(order, meta.Session)
		}
		of[meta.Session] = append(of[meta.Session], meta)
	}
	sessions := make([]overview.SessionHistory, len(order))
	for i, id := range order {
		var err error
		if sessions[i], err = r.session(of[id]); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

func (r *reporter) session(metas []checkpoint.Meta) (history overview.SessionHistory, err error) {
	oldest := metas[len(metas)-1]
	row, err := r.db.Session(oldest.Session)
	if errors.Is(err, store.ErrNotFound) {
		row, err = store.Session{ID: oldest.Session, Agent: oldest.Agent, Place: oldest.Place, AgentID: oldest.AgentID}, nil
	}
	if err == nil {
		history.Timeline, err = timelineOf(r.ws, r.db, row)
	}
	if err != nil {
		return history, err
	}
	history.Entries = make([]overview.Entry, len(metas))
	// The oldest that is listed is compared with the one before it, which is not.
	if i := slices.IndexFunc(history.Checkpoints, func(meta checkpoint.Meta) bool { return meta.ID == oldest.ID }); i > 0 {
		metas = append(metas, history.Checkpoints[i-1])
	}
	var previous *overview.Entry
	for i, meta := range slices.Backward(metas) {
		entry, loadErr := r.entry(meta)
		if err = cmp.Or(err, loadErr); entry.Problem == "" {
			entry.Changes, previous = overview.Compare(previous, entry), &entry
		}
		if i < len(history.Entries) {
			history.Entries[i] = entry
		}
	}
	return history, err
}
