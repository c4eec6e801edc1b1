package rewind

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/shell/shellrun"
	"ckpt/internal/store"
	"ckpt/internal/sys/wording"
	"ckpt/internal/transcript"
	"ckpt/internal/worktree/snapshot"
)

// sequel collects the edits and commands of a transcript from a moment on, with absolute paths.
type sequel struct {
	since    time.Time
	dir      string
	offTimes ledger.OffTimes
	events   []session.Event
}

func (s *sequel) Restart() { s.events = nil }

func (s *sequel) Apply(event session.Event) {
	s.dir = cmp.Or(event.Dir, s.dir)
	if event.Kind != session.Edit && event.Kind != session.Command || event.At.Before(s.since) || s.offTimes.Hide(&event) {
		return
	}
	if event.Text = ""; event.Kind == session.Edit && !filepath.IsAbs(event.Subject) {
		event.Subject = filepath.Join(s.dir, event.Subject)
	}
	s.events = append(s.events, event)
}

// laterThan gathers what transcripts and checkpoints know of the work in this tree since a command.
func laterThan(ws *workspace.Workspace, g guarded, repo *snapshots.Repository) (later snapshot.Later, err error) {
	db, err := ws.Store()
	if err != nil {
		return later, err
	}
	events, err := workSince(ws, db, g)
	if err != nil {
		return later, err
	}
	// A command's result comes when it is over, and has the time of the edits that it made by name.
	answered := g.At
	if i := slices.IndexFunc(events, func(event session.Event) bool {
		return event.Kind == session.Command && workspace.HashText(wording.OneLine(event.Subject, workspace.MaxSummary)) == g.Summary
	}); i >= 0 {
		answered = events[i].At
		if !slices.ContainsFunc(shellrun.Parse(events[i].Subject).Steps, func(step shellrun.Step) bool { return step.Background }) {
			later.Ended = answered.Add(time.Millisecond) // Transcripts cut their times to that.
		}
	}
	for _, event := range events {
		if event.Kind == session.Edit && event.At.After(answered) {
			if name, inside := ws.Location.Relative(event.Subject); inside {
				later.Changed = append(later.Changed, snapshot.Dated{Name: name, At: event.At})
			}
		}
	}
	metas, err := db.Checkpoints(store.Filter{Tree: g.meta.Tree, Since: answered, Own: true})
	metas = slices.DeleteFunc(metas, func(meta checkpoint.Meta) bool { return meta.ID == g.meta.ID })
	for _, meta := range slices.Backward(metas) {
		later.Ended = cmp.Or(later.Ended, meta.Created)
		if tree := snapshots.TreeOf(ws, meta.ID); tree != "" && repo.Pool.Knows(tree) {
			later.Trees = append(later.Trees, snapshot.Dated{Name: tree, At: meta.Created})
		}
	}
	return later, err
}

// workSince returns, in order, the edits and commands since g of the sessions where it ran and where it acted.
func workSince(ws *workspace.Workspace, db *store.Store, g guarded) (events []session.Event, err error) {
	for _, tree := range slices.Compact([]string{g.From, g.meta.Tree}) {
		rows, err := db.Sessions(store.SessionFilter{Tree: tree, Limit: workspace.RecentSessions})
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			own, offErr := workspace.OnlyIfOn(ws.Within(row))
			agent, err := agents.Named(row.Agent)
			if offErr != nil || err != nil || !row.Ended.IsZero() && row.Ended.Before(g.At) {
				continue
			}
			read := sequel{since: g.At.Truncate(time.Millisecond), dir: tree, offTimes: own.OffTimes(row, ws.Now())}
			_, err = transcript.Reader{Agent: agent, Clean: own.Clean}.Read(row.Transcript, &transcript.Position{}, &read)
			ws.Warn(err) // The files are worth having without it.
			events = append(events, read.events...)
		}
	}
	slices.SortStableFunc(events, func(a, b session.Event) int { return a.At.Compare(b.At) })
	return events, nil
}
