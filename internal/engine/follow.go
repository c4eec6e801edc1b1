package engine

import (
	"time"

	"ckpt/config"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/sys/process"
	"ckpt/internal/transcript"
)

const (
	// liveSpan is how long after its last activity a session that gave no pid may still be open.
	liveSpan = 12 * time.Hour
	// maxLive bounds the sessions that one watcher follows.
	maxLive = 200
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

// LiveSessions returns the sessions in all work trees that a client may still write to.
func (e *Engine) LiveSessions() ([]store.Session, error) {
	return e.liveSessions(store.SessionFilter{})
}

func (e *Engine) liveSessions(filter store.SessionFilter) ([]store.Session, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	// Killed sessions never end and so pile up. Most are ruled out without reading their rows.
	filter.Open, filter.Limit, filter.Keep = true, maxLive, func(pid int, active time.Time) bool { return e.clientThere(pid, "", active) }
	rows, err := db.Sessions(filter)
	var live []store.Session
	for _, row := range rows {
		if e.live(row) {
			live = append(live, row)
		}
	}
	return live, err
}

// live reports whether a session's client may still be there.
func (e *Engine) live(row store.Session) bool {
	l, _ := readLedger(row)
	return row.Ended.IsZero() && !l.Hooked.IsZero() && e.clientThere(row.PID, l.Birth, row.Active)
}

// clientThere judges a client by its process or, if it gave none, by its last activity.
func (e *Engine) clientThere(pid int, birth string, active time.Time) bool {
	if pid != 0 {
		return process.Alive(pid, birth)
	}
	return e.Now().Sub(active) < liveSpan
}

// Follow catches a session up under its own settings, and saves a checkpoint if one is due.
func (e *Engine) Follow(row store.Session) (Followed, error) {
	own, err := e.within(row)
	if err != nil || own.Config.Disable || e.strayed(row) {
		return Followed{}, err
	}
	t, err := own.update(row.ID, row.Agent, func(t *tracked) error {
		own.catchUp(t)
		return own.saveIfDue(t, "")
	})
	if err != nil {
		return Followed{}, err
	}
	followed := Followed{
		Transcripts: t.read.Files, Tree: t.Tree, Files: own.Config.Files, Grew: t.read.Bytes > 0,
		Due: own.Config.Triggers.TimeDue(t.ledger.Marks, t.state.Progress),
	}
	if len(followed.Transcripts) == 0 && t.Transcript != "" {
		followed.Transcripts = []string{t.Transcript}
	}
	return followed, nil
}

// grown reports whether a session's transcript was written to after it was last folded.
func (l *ledger) grown(row store.Session) bool {
	agent, err := agents.Named(row.Agent)
	return err == nil && row.Transcript != "" && transcript.Reader{Agent: agent}.Grown(row.Transcript, l.Position, l.Modified)
}
