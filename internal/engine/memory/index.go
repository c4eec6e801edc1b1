package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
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
		found := &passages{restart: restart, offTimes: unheard}
		reader := transcript.Reader{Agent: agent, Clean: own.Clean, Enough: func() bool { return found.size.Load() > indexBatchBytes }}
		result, err := reader.Read(job.Session.Transcript, &position, found)
		if err != nil {
			return err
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

const indexBatchBytes = 2 << 20

// passages collects the searchable text of a transcript.
type passages struct {
	list     []store.Passage
	size     atomic.Int64
	restart  bool
	offTimes ledger.OffTimes
}

func (p *passages) Restart() {
	p.list, p.restart = nil, true
	p.size.Store(0)
}

func (p *passages) Apply(event session.Event) {
	if p.offTimes.Hide(&event) {
		return
	}
	passage := store.Passage{Text: event.Text, At: event.At}
	switch event.Kind {
	case session.Prompt, session.Rejection:
		passage.Kind = store.KindPrompt
	case session.Answer:
		passage.Kind, passage.Text = store.KindPrompt, event.Subject+" "+event.Text
	case session.Prose, session.Plan:
		passage.Kind = store.KindProse
	case session.Command:
		passage.Kind, passage.Text = store.KindCommand, event.Subject
	default:
		return
	}
	if passage.Text != "" {
		passage.Text = strings.Clone(passage.Text)
		p.list = append(p.list, passage)
		p.size.Add(int64(len(passage.Text)))
	}
}
