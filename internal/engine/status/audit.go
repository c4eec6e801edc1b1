package status

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/tasks"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/audit"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree/snapshot"
)

// Audit looks for reasons not to commit yet, and changes nothing. A quick one does not read the
// work tree: it takes the session's word for what is unsaved.
func Audit(ws *workspace.Workspace, target caller.Target, quick bool) ([]audit.Finding, error) {
	facts := audit.Facts{Exists: func(name string) bool { return disk.Exists(filepath.Join(ws.Location.Tree, name)) }}
	if err := errors.Join(auditSession(ws, target, &facts), auditTrackers(ws, &facts)); err != nil {
		return nil, err
	}
	if ws.Location.GitDir != "" {
		if err := auditCode(context.Background(), ws, &facts, quick || ws.AtHome()); err != nil {
			return nil, err
		}
	}
	findings := audit.Judge(facts)
	for i := range findings {
		findings[i].Text = wording.OneLine(ws.Clean(findings[i].Text), 2*workspace.MaxSummary)
	}
	return findings, nil
}

// auditSession reads the caller's session, or else the one that last worked on the route.
func auditSession(ws *workspace.Workspace, target caller.Target, facts *audit.Facts) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	row, err := caller.Resolve(ws, db, target)
	if target.Session != "" && err == nil && row.Version == 0 {
		err = fmt.Errorf("there is no session %.80q; `ckpt list` shows the sessions", target.Session)
	}
	if target.Session != "" && err != nil {
		return err
	}
	if target.Session == "" && (err != nil || row.Agent == workspace.ManualAgent || row.Tree != ws.Place.Tree) {
		rows, err := db.Sessions(store.SessionFilter{Tree: ws.Place.Tree, Route: ws.Place.Route, Limit: workspace.RecentSessions})
		if err != nil || len(rows) == 0 {
			return err
		}
		// Only an agent's session knows of checks.
		row = rows[max(slices.IndexFunc(rows, func(row store.Session) bool { return row.Transcript != "" }), 0)]
	}
	t, err := engine.Open(ws, row.ID, row.Agent)
	if err != nil {
		return err
	}
	if engine.CatchUp(ws, t); ws.Config.Restore.Expired(checkpoint.Meta{Created: t.Active}, ws.Now()) && target.Session == "" {
		return nil
	}
	facts.Check, facts.Tasks = t.LastCheck(), t.Continued().OwnTasks()
	facts.UnsavedEdits = t.State.FilesSince(t.Ledger.Marks.Saved.Edits)
	return nil
}

func auditTrackers(ws *workspace.Workspace, facts *audit.Facts) error {
	for _, file := range tasks.Trackers(ws, "") {
		rows, err := file.Rows()
		if err != nil {
			return err
		}
		facts.Trackers = append(facts.Trackers, audit.Tracker{Path: file.Name, Rows: rows})
	}
	return nil
}

func auditCode(ctx context.Context, ws *workspace.Workspace, facts *audit.Facts, quick bool) error {
	repo, err := snapshots.OpenRepo(ws, ws.Location, "")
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
		for _, found := range ws.Redactor.Find(added.Text) {
			line, counted = line+strings.Count(added.Text[counted:max(counted, found.Start)], "\n"), max(counted, found.Start)
			if snapshots.IsSecret(found) {
				facts.Secrets = append(facts.Secrets, audit.Secret{Path: added.Path, Line: line, Rule: found.Rule})
			}
		}
	}
	if quick {
		return nil
	}
	return auditFiles(ctx, ws, repo, facts)
}

// auditFiles finds the files whose present content is in no commit, not staged, and not in the last snapshot.
func auditFiles(ctx context.Context, ws *workspace.Workspace, repo *snapshots.Repository, facts *audit.Facts) error {
	saved := &checkpoint.Checkpoint{Code: &checkpoint.Code{}}
	if id := snapshots.Last(ws, nil); id != "" {
		if found, err := ws.Find(id); err == nil && found.Code != nil {
			saved = found
		}
	}
	then, now, err := snapshots.ThenAndNow(ctx, ws, repo, saved)
	if errors.Is(err, snapshots.ErrNoCode) {
		then, now, err = snapshots.ThenAndNow(ctx, ws, repo, &checkpoint.Checkpoint{Code: &checkpoint.Code{}})
	}
	if err != nil {
		return err
	}
	changes, err := snapshot.Compare(ctx, repo.Repo, then.Snapshot, now, nil)
	if err != nil {
		return err
	}
	unstaged, err := snapshot.Unstaged(ctx, repo.Repo)
	facts.UnsavedEdits = 0
	// The snapshot was taken after the check if its checkpoint knows of the check.
	checked := then.Missed == "" && saved.Check != nil && facts.Check != nil && saved.Check.At.Equal(facts.Check.At)
	for _, change := range changes {
		if ws.IsNote(change.Path) {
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
