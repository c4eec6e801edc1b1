package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"ckpt/internal/engine"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/workspace"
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
func ImportHistory(ws *workspace.Workspace, progress func(done, total int)) (HistoryImport, error) {
	var result HistoryImport
	db, err := ws.Store()
	if err != nil {
		return result, err
	}
	var all []recorded
	for _, agent := range agents.All() {
		found, err := agent.History(ws.Env.Get)
		ws.Warn(err)
		for _, one := range found {
			all = append(all, recorded{one, agent})
		}
	}
	places := pastPlaces(ws)
	for i, past := range all {
		progress(i, 2*len(all))
		switch err := importRecorded(ws, db, past, places); {
		case err == nil:
			result.Imported++
		case errors.Is(err, engine.ErrNothingNew):
			result.Known++
		case errors.Is(err, errSkipped), errors.Is(err, store.ErrForgotten):
			result.Skipped++
		default:
			result.Failed++
			ws.Warn(fmt.Errorf("import %s: %w", past.Path, err))
		}
	}
	ids, err := db.Unindexed("")
	if err != nil {
		return result, err
	}
	for i, id := range ids {
		progress(len(all)+i*len(all)/len(ids), 2*len(all))
		memory.IndexOrReport(ws, db, id)
	}
	return result, db.IndexCheckpoints()
}

// pastPlaces returns a function that gives the workspace for a past session's folder, with that project's
// settings. The route and agent of the shell that runs the import say nothing about past work.
func pastPlaces(ws *workspace.Workspace) func(dir string) (*workspace.Workspace, error) {
	env := slices.DeleteFunc(slices.Clone(ws.Env), func(entry string) bool {
		return strings.HasPrefix(entry, "CKPT_ROUTE=") || strings.HasPrefix(entry, "CKPT_AGENT_")
	})
	known := map[string]*workspace.Workspace{}
	return func(dir string) (*workspace.Workspace, error) {
		if known[dir] != nil {
			return known[dir], nil
		}
		own, err := ws.For(dir, env)
		if err == nil {
			known[dir] = own
		}
		return own, err
	}
}

func importRecorded(ws *workspace.Workspace, db *store.Store, past recorded, places func(string) (*workspace.Workspace, error)) error {
	if id := past.Session; id == "" || len(id) > workspace.MaxSessionID || ws.Clean(id) != id {
		return errors.New("it has no usable session id")
	}
	if row, err := db.Session(past.Session); err == nil {
		// A session that a hook has seen is kept up by its hooks.
		if l, _ := ledger.Read(row); !l.Hooked.IsZero() || row.PID != 0 || row.Transcript == "" || unmodified(past.Path, l) {
			return engine.ErrNothingNew
		}
	}
	if info, err := os.Stat(past.Path); err == nil && info.Size() == 0 || offlog.Read(ws.Paths.Off(), past.Session).Open != nil {
		return errSkipped
	}
	if _, err := transcript.Identify(past.Path, []harness.Agent{past.agent}); err != nil {
		return err
	}
	anywhere, err := places("")
	if err != nil {
		return err
	}
	_, err = engine.Update(anywhere, past.Session, past.agent.Name(), func(t *engine.Tracked) error {
		own, err := foldPast(anywhere, t, past, places)
		if err != nil {
			return err
		}
		last := t.Reading.Modified
		if updated := t.State.Progress.Updated; !updated.IsZero() && updated.Before(last) {
			last = updated
		}
		return engine.SavePast(own, t, last)
	})
	return err
}

func unmodified(path string, l ledger.Ledger) bool {
	modified, found := agents.Modified(path)
	return found && !modified.After(l.Modified)
}

// foldPast reads a past session and returns the workspace of its project. Only the transcript tells which
// that is, so a project with patterns of its own has the transcript read again with them.
func foldPast(ws *workspace.Workspace, t *engine.Tracked, past recorded, places func(string) (*workspace.Workspace, error)) (*workspace.Workspace, error) {
	read := func(with *workspace.Workspace) (err error) {
		t.Reading, err = with.Reader(past.agent).Read(past.Path, &t.Ledger.Position, t)
		if err != nil && t.Reading.Bytes > 0 {
			ws.Warn(fmt.Errorf("import %s in part: %w", past.Path, err))
			return nil
		}
		return err
	}
	if err := read(ws); err != nil {
		return nil, err
	}
	if t.State.Progress.Prompts == 0 {
		return nil, errSkipped
	}
	dir := cmp.Or(t.Tree, t.State.Dir)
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
	if !slices.Equal(own.Config.RedactPatterns, ws.Config.RedactPatterns) {
		t.Restart()
		t.Ledger.Position = transcript.Position{}
		if err := read(own); err != nil {
			return nil, err
		}
	}
	if t.Version == 0 {
		t.Place = own.Place
		own.MarkRepository()
	}
	t.Transcript, t.Parent, t.Headless = past.Path, cmp.Or(t.Parent, t.State.Parent), t.State.Headless
	t.Tokens, t.Ledger.Modified = t.State.Progress.Tokens, t.Reading.Modified
	return own, nil
}
