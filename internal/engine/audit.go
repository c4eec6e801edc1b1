package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/sys/wording"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/audit"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
)

// Audit looks for reasons not to commit yet, and changes nothing. A quick one does not read the
// work tree: it takes the session's word for what is unsaved.
func (e *Engine) Audit(target Target, quick bool) ([]audit.Finding, error) {
	facts := audit.Facts{Exists: func(name string) bool { return disk.Exists(filepath.Join(e.Location.Tree, name)) }}
	if err := errors.Join(e.auditSession(target, &facts), e.auditTrackers(&facts)); err != nil {
		return nil, err
	}
	if e.Location.GitDir != "" {
		if err := e.auditCode(context.Background(), &facts, quick || e.atHome()); err != nil {
			return nil, err
		}
	}
	findings := audit.Judge(facts)
	for i := range findings {
		findings[i].Text = wording.OneLine(e.Clean(findings[i].Text), 2*maxSummary)
	}
	return findings, nil
}

// auditSession reads the caller's session, or else the one that last worked on the route.
func (e *Engine) auditSession(target Target, facts *audit.Facts) error {
	db, err := e.store()
	if err != nil {
		return err
	}
	row, err := e.resolve(db, target)
	if target.Session != "" && err == nil && row.Version == 0 {
		err = fmt.Errorf("there is no session %.80q; `ckpt list` shows the sessions", target.Session)
	}
	if target.Session != "" && err != nil {
		return err
	}
	if target.Session == "" && (err != nil || row.Agent == manualAgent || row.Tree != e.Place.Tree) {
		rows, err := db.Sessions(store.SessionFilter{Tree: e.Place.Tree, Route: e.Place.Route, Limit: recentSessions})
		if err != nil || len(rows) == 0 {
			return err
		}
		// Only an agent's session knows of checks.
		row = rows[max(slices.IndexFunc(rows, func(row store.Session) bool { return row.Transcript != "" }), 0)]
	}
	t, err := e.load(row.ID, row.Agent)
	if err != nil {
		return err
	}
	if e.catchUp(t); e.Config.Restore.Expired(checkpoint.Meta{Created: t.Active}, e.Now()) && target.Session == "" {
		return nil
	}
	facts.Check, facts.Tasks = t.lastCheck(), t.state.OwnTasks()
	facts.UnsavedEdits = t.state.FilesSince(t.ledger.Marks.Saved.Edits)
	return nil
}

func (e *Engine) auditTrackers(facts *audit.Facts) error {
	for _, file := range e.trackers("") {
		rows, err := file.rows()
		if err != nil {
			return err
		}
		facts.Trackers = append(facts.Trackers, audit.Tracker{Path: file.name, Rows: rows})
	}
	return nil
}

func (e *Engine) auditCode(ctx context.Context, facts *audit.Facts, quick bool) error {
	repo, err := e.openRepo(e.Location, "")
	if err != nil {
		return err
	}
	defer repo.Close()
	additions, err := repo.Staged(ctx)
	if err != nil {
		return err
	}
	for _, added := range additions {
		line, counted := added.Line, 0
		for _, found := range e.redactor.Find(added.Text) {
			line, counted = line+strings.Count(added.Text[counted:max(counted, found.Start)], "\n"), max(counted, found.Start)
			if isSecret(found) {
				facts.Secrets = append(facts.Secrets, audit.Secret{Path: added.Path, Line: line, Rule: found.Rule})
			}
		}
	}
	if quick {
		return nil
	}
	return e.auditFiles(ctx, repo, facts)
}

// auditFiles finds the files whose present content is in no commit, not staged, and not in the last snapshot.
func (e *Engine) auditFiles(ctx context.Context, repo *repository, facts *audit.Facts) error {
	saved := &checkpoint.Checkpoint{Code: &checkpoint.Code{}}
	if id := e.lastSnapshot(nil); id != "" {
		if found, err := e.Find(id); err == nil && found.Code != nil {
			saved = found
		}
	}
	then, now, err := e.thenAndNow(ctx, repo, saved)
	if errors.Is(err, errNoCode) {
		then, now, err = e.thenAndNow(ctx, repo, &checkpoint.Checkpoint{Code: &checkpoint.Code{}})
	}
	if err != nil {
		return err
	}
	changes, err := repo.Compare(ctx, then.Snapshot, now, nil)
	if err != nil {
		return err
	}
	unstaged, err := repo.Unstaged(ctx)
	facts.UnsavedEdits = 0
	// The snapshot was taken after the check if its checkpoint knows of the check.
	checked := then.missed == "" && saved.Check != nil && facts.Check != nil && saved.Check.At.Equal(facts.Check.At)
	for _, change := range changes {
		if e.isNote(change.Path) {
			continue
		}
		if unstaged(change.Path) {
			facts.UnsavedFiles = append(facts.UnsavedFiles, change.Path)
		}
		if checked {
			facts.Check.EditedSince = true
		}
	}
	return err
}
