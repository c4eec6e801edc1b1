package engine

import (
	"time"

	"ckpt/config"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// Followed is what the watcher must know about a live session.
type Followed struct {
	// Transcripts are the files that can grow. The first may not exist yet.
	Transcripts []string
	Tree        string
	Files       config.Globs
	// Due is when the session's unsaved work is to be saved, or zero.
	Due time.Time
	// Grew says that the transcript had something new.
	Grew bool
}

// Follow catches a session up under its own settings, and saves a checkpoint if one is due.
func Follow(ws *workspace.Workspace, row store.Session) (Followed, error) {
	own, err := ws.Within(row)
	if err != nil || own.Config.Disable || ws.Strayed(row) {
		return Followed{}, err
	}
	t, err := Update(own, row.ID, row.Agent, func(t *Tracked) error {
		CatchUp(own, t)
		return saveIfDue(own, t, "")
	})
	if err != nil {
		return Followed{}, err
	}
	followed := Followed{
		Transcripts: t.Reading.Files, Tree: t.Tree, Files: own.Config.Files, Grew: t.Reading.Bytes > 0,
		Due: own.Config.Triggers.TimeDue(t.Ledger.Marks, t.State.Progress),
	}
	if len(followed.Transcripts) == 0 && t.Transcript != "" {
		followed.Transcripts = []string{t.Transcript}
	}
	return followed, nil
}

// CatchUpProject folds the transcripts that have grown since their last hook.
func CatchUpProject(ws *workspace.Workspace, db *store.Store) error {
	rows, err := db.Sessions(store.SessionFilter{Project: ws.Place.Project, Limit: workspace.RecentSessions})
	for _, row := range rows {
		if ledger.Grown(row) {
			_, err := Follow(ws, row)
			ws.Warn(err)
		}
	}
	return err
}
