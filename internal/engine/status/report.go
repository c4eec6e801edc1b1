package status

import (
	"errors"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/overview"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// Review gathers a report on the checkpoints of this work tree that pass the filter. The filter's
// Session is any name that Timeline takes, and may be that of another work tree's session.
func Review(ws *workspace.Workspace, filter store.Filter) (overview.Report, error) {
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
	metas, err := db.Checkpoints(filter)
	if err != nil {
		return report, err
	}
	if len(metas) == 0 {
		return report, nothingToShow(ws, filter)
	}
	if report.Partial = limit > 0 && len(metas) > limit; report.Partial {
		metas = metas[:limit]
	}
	var sessions []string
	wanted := map[string][]checkpoint.Meta{}
	for _, meta := range metas {
		if wanted[meta.Session] == nil {
			sessions = append(sessions, meta.Session)
		}
		wanted[meta.Session] = append(wanted[meta.Session], meta)
	}
	for _, id := range sessions {
		chapter, err := chapter(ws, db, wanted[id])
		if err != nil {
			return report, err
		}
		report.Chapters = append(report.Chapters, chapter)
	}
	return report, nil
}

// chapter describes some checkpoints of one session, which come newest first.
func chapter(ws *workspace.Workspace, db *store.Store, metas []checkpoint.Meta) (overview.Chapter, error) {
	oldest := metas[len(metas)-1]
	row, err := db.Session(oldest.Session)
	if errors.Is(err, store.ErrNotFound) {
		row, err = store.Session{ID: oldest.Session, Agent: oldest.Agent, Place: oldest.Place, AgentID: oldest.AgentID}, nil
	}
	var chapter overview.Chapter
	if err == nil {
		chapter.Timeline, err = timelineOf(ws, db, row)
	}
	if err != nil {
		return chapter, err
	}
	pins, err := render.Pins(ws, oldest.Project)
	if err != nil {
		return chapter, err
	}
	template := render.ReadLayout(ws)
	var previous *checkpoint.Checkpoint
	if i := slices.IndexFunc(chapter.Checkpoints, func(meta checkpoint.Meta) bool { return meta.ID == oldest.ID }); i > 0 {
		previous, err = db.Load(chapter.Checkpoints[i-1])
		ws.Warn(err)
	}
	chapter.Entries = make([]overview.Entry, len(metas))
	for i, meta := range slices.Backward(metas) {
		saved, err := db.Load(meta)
		if err != nil {
			// One damaged checkpoint must not cost the report all the others.
			ws.Warn(err)
			chapter.Entries[i] = overview.Entry{Meta: meta, Problem: ws.Clean(err.Error())}
			continue
		}
		text, err := template.Render(render.InputOf(ws, saved, render.Owner(saved.Meta), pins), render.BriefOptions(ws, 0))
		if err != nil {
			return chapter, err
		}
		chapter.Entries[i] = overview.Entry{Meta: meta, Brief: text.Text, Code: saved.Code}
		if previous != nil {
			chapter.Entries[i].Changes = overview.Compare(previous, saved)
		}
		previous = saved
	}
	return chapter, nil
}
