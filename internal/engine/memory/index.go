package memory

import (
	"encoding/json"
	"errors"
	"fmt"

	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/transcript"
)

// Index brings the search index up to date for a project, or for all if project is empty.
func Index(ws *workspace.Workspace, project string) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	ids, err := db.Unindexed(project)
	if err != nil {
		return err
	}
	for _, id := range ids {
		IndexOrReport(ws, db, id)
	}
	return db.IndexCheckpoints()
}

// IndexOrReport indexes one session, and warns if that fails.
func IndexOrReport(ws *workspace.Workspace, db *store.Store, id string) {
	job, err := db.IndexJob(id)
	if err == nil {
		err = indexSession(ws, db, job)
	}
	// Another process may be indexing the same session, or have removed it.
	if err != nil && !errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrNotFound) {
		ws.Warn(fmt.Errorf("index session %s: %w", id, err))
	}
}

// indexSession reads and stores a session's new text in batches, so that neither the memory that it
// takes nor the time for which it holds the search index grows with the transcript.
func indexSession(ws *workspace.Workspace, db *store.Store, job store.IndexJob) error {
	agent, err := agents.Named(job.Session.Agent)
	if err != nil || job.Session.Transcript == "" {
		return db.Index(job, []byte("{}"), false, nil, true)
	}
	own, err := ws.Within(job.Session)
	if err != nil || own.Config.Disable || ws.Strayed(job.Session) {
		return err
	}
	unheard := ws.OffTimes(job.Session, ws.Now().AddDate(1, 0, 0)) // It may be going on now.
	var position transcript.Position
	restart := json.Unmarshal(job.Cursor, &position) != nil
	for ; ; restart = false {
		found := &collector{tree: job.Session.Tree, restart: restart, offTimes: unheard}
		reader := transcript.Reader{Agent: agent, Clean: own.Clean, WholeOutput: true, Enough: func() bool { return found.size.Load() > indexBatchBytes }}
		result, err := reader.Read(job.Session.Transcript, &position, found)
		if err != nil {
			return err
		}
		if found.restart { // A call that never got its result would bring back what was forgotten.
			gone, err := db.ForgottenSince(job.Session.Project, job.Session.Started)
			if err != nil {
				return err
			}
			position.RewriteMemos(gone.Cut)
		}
		cursor, err := json.Marshal(position)
		if err != nil {
			return err
		}
		// What was indexed outlives a transcript that its client has deleted.
		if err := db.Index(job, cursor, found.restart && result.Bytes > 0, found.list, !result.Behind); err != nil || !result.Behind {
			return err
		}
		job.Cursor = cursor
	}
}

// RewriteCursor changes the text that waits with a session's indexing: the calls that have no result yet.
func RewriteCursor(db *store.Store, id string, with func(string) string) error {
	job, err := db.IndexJob(id)
	var position transcript.Position
	if err != nil || json.Unmarshal(job.Cursor, &position) != nil {
		return err
	}
	changed := false
	position.RewriteMemos(func(text string) string {
		after := with(text)
		changed = changed || after != text
		return after
	})
	cursor, err := json.Marshal(position)
	if err == nil && changed {
		err = db.Index(job, cursor, false, nil, false)
	}
	if errors.Is(err, store.ErrConflict) {
		return RewriteCursor(db, id, with)
	}
	return err
}

const indexBatchBytes = 2 << 20
