package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/transcript"
)

// HistoryImport counts the past sessions that the agents hold.
type HistoryImport struct {
	Imported int `json:"imported"`
	// Known sessions were in the store already, and have not grown.
	Known int `json:"known"`
	// Skipped sessions are empty or forgotten, or ran or would run with ckpt off.
	Skipped int `json:"skipped"`
	Failed  int `json:"failed"`
}

var errSkipped = errors.New("skipped")

// recorded is a past session of one agent.
type recorded struct {
	harness.Recorded
	agent harness.Agent
}

// ImportHistory saves a checkpoint of each past session of every agent, dated by the session's last
// line, and indexes its text. A session that fails is reported and passed over. progress is told how
// many of the steps are done.
func (e *Engine) ImportHistory(progress func(done, total int)) (HistoryImport, error) {
	var result HistoryImport
	db, err := e.store()
	if err != nil {
		return result, err
	}
	var all []recorded
	for _, agent := range agents.All() {
		found, err := agent.History(e.Env.Get)
		e.report(err)
		for _, one := range found {
			all = append(all, recorded{one, agent})
		}
	}
	places := e.pastPlaces()
	for i, past := range all {
		progress(i, 2*len(all))
		switch err := e.importRecorded(db, past, places); {
		case err == nil:
			result.Imported++
		case errors.Is(err, errNothingNew):
			result.Known++
		case errors.Is(err, errSkipped), errors.Is(err, store.ErrForgotten):
			result.Skipped++
		default:
			result.Failed++
			e.report(fmt.Errorf("import %s: %w", past.Path, err))
		}
	}
	ids, err := db.Unindexed("")
	if err != nil {
		return result, err
	}
	for i, id := range ids {
		progress(len(all)+i*len(all)/len(ids), 2*len(all))
		e.indexOrReport(db, id)
	}
	return result, db.IndexCheckpoints()
}

// pastPlaces returns a function that gives the engine for a past session's folder, with that project's
// settings. The route and agent of the shell that runs the import say nothing about past work.
func (e *Engine) pastPlaces() func(dir string) (*Engine, error) {
	env := slices.DeleteFunc(slices.Clone(e.Env), func(entry string) bool {
		return strings.HasPrefix(entry, "CKPT_ROUTE=") || strings.HasPrefix(entry, "CKPT_AGENT_")
	})
	known := map[string]*Engine{}
	return func(dir string) (*Engine, error) {
		if known[dir] != nil {
			return known[dir], nil
		}
		own, err := e.For(dir, env)
		if err == nil {
			known[dir] = own
		}
		return own, err
	}
}

func (e *Engine) importRecorded(db *store.Store, past recorded, places func(string) (*Engine, error)) error {
	if id := past.Session; id == "" || len(id) > maxSessionID || e.Clean(id) != id {
		return errors.New("it has no usable session id")
	}
	if row, err := db.Session(past.Session); err == nil {
		// A session that a hook has seen is kept up by its hooks.
		if l, _ := readLedger(row); !l.Hooked.IsZero() || row.PID != 0 || row.Transcript == "" || unmodified(past.Path, l) {
			return errNothingNew
		}
	}
	if info, err := os.Stat(past.Path); err == nil && info.Size() == 0 || offlog.Read(e.Paths.Off(), past.Session).Open != nil {
		return errSkipped
	}
	if _, err := transcript.Identify(past.Path, []harness.Agent{past.agent}); err != nil {
		return err
	}
	anywhere, err := places("")
	if err != nil {
		return err
	}
	_, err = anywhere.update(past.Session, past.agent.Name(), func(t *tracked) error {
		own, err := anywhere.foldPast(t, past, places)
		if err != nil {
			return err
		}
		last := t.read.Modified
		if updated := t.state.Progress.Updated; !updated.IsZero() && updated.Before(last) {
			last = updated
		}
		return own.savePast(t, last)
	})
	return err
}

func unmodified(path string, l ledger) bool {
	info, err := os.Stat(path)
	return err == nil && !info.ModTime().After(l.Modified)
}

// foldPast reads a past session and returns the engine of its project. Only the transcript tells which
// that is, so a project with patterns of its own has the transcript read again with them.
func (e *Engine) foldPast(t *tracked, past recorded, places func(string) (*Engine, error)) (*Engine, error) {
	read := func(with *Engine) (err error) {
		t.read, err = with.reader(past.agent).Read(past.Path, &t.ledger.Position, t)
		if err != nil && t.read.Bytes > 0 {
			e.report(fmt.Errorf("import %s in part: %w", past.Path, err))
			return nil
		}
		return err
	}
	if err := read(e); err != nil {
		return nil, err
	}
	if t.state.Progress.Prompts == 0 {
		return nil, errSkipped
	}
	dir := cmp.Or(t.Tree, t.state.Dir)
	if dir == "" {
		return nil, errors.New("it does not say in which folder it ran")
	}
	own, err := places(dir)
	if err != nil {
		return nil, err
	}
	if own.Config.Disable {
		return nil, errSkipped
	}
	if !slices.Equal(own.Config.RedactPatterns, e.Config.RedactPatterns) {
		t.Restart()
		t.ledger.Position = transcript.Position{}
		if err := read(own); err != nil {
			return nil, err
		}
	}
	if t.Version == 0 {
		t.Place = own.Place
		own.markRepository()
	}
	t.Transcript, t.Parent, t.Headless = past.Path, cmp.Or(t.Parent, t.state.Parent), t.state.Headless
	t.Tokens, t.ledger.Modified = t.state.Progress.Tokens, t.read.Modified
	return own, nil
}

// savePast ends a session at a time in the past, with a checkpoint of that time.
func (e *Engine) savePast(t *tracked, when time.Time) error {
	when = e.notLater(when)
	if t.Version == 0 {
		t.Started = when
	}
	t.Active, t.Ended = when, when
	if !e.changed(t) && t.ledger.Latest != "" {
		return nil
	}
	then := *e
	then.Now = func() time.Time { return when }
	then.Location.GitDir = "" // The code as it is now is not what that session left.
	then.save(t, checkpoint.TriggerHistory)
	return nil
}
