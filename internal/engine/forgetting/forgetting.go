// Package forgetting removes a line, a note, a checkpoint or a session from everything that can hold it.
// Whatever is asked becomes tombstones, and apply carries those out.
package forgetting

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/store"
	"ckpt/internal/store/search"
)

// Forgotten says what a forgetting removed.
type Forgotten struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Checkpoints went with it.
	Checkpoints []checkpoint.Meta `json:"checkpoints,omitempty"`
	// Sentences counts the distinct sentences that held a line. Only a dry run lists them, in Texts.
	Sentences int      `json:"sentences,omitempty"`
	Texts     []string `json:"texts,omitempty"`
	// Missing counts the parts of the given text that were nowhere.
	Missing int `json:"missing,omitempty"`
	// Files are the user's own that hold the line in code snapshots. They stay there unless Options.Snapshots is set.
	Files []string `json:"snapshot_files,omitempty"`
}

// Options says how a line is to be forgotten.
type Options struct{ DryRun, Snapshots bool }

// ByID removes a note, a checkpoint, a session, or the line of a brief that has this id.
func ByID(ws *workspace.Workspace, db *store.Store, id string) (Forgotten, error) {
	if checkpoint.IsLineID(id) {
		return Line(ws, db, id, Options{})
	}
	if search.IsID(id) {
		if excerpt, err := db.Around(ws.Place.Project, id, 1); err == nil {
			return Forgotten{}, fmt.Errorf("%s is a place in a session; give --line the text to remove, or remove the whole session with `ckpt forget %s`", id, excerpt.Session.ID)
		}
	}
	t, err := db.Identify(ws.Place.Project, id)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%.80q is no note, checkpoint or session of this project; `ckpt recall`, `ckpt list` and `ckpt show --explain` show the ids, and --line takes a line's text", id)
	}
	if err != nil {
		return Forgotten{}, err
	}
	more, err := rulesWith(ws, db, t)
	if err != nil {
		return Forgotten{}, err
	}
	gone, err := apply(ws, db, append(more, t))
	return Forgotten{Kind: t.Kind, ID: t.ID, Checkpoints: gone}, err
}

// Line removes every sentence of the project that holds a text, or the line with that id, and then looks for it again.
func Line(ws *workspace.Workspace, db *store.Store, text string, options Options) (Forgotten, error) {
	project, id := ws.Place.Project, checkpoint.LineID(text)
	survey, collect := forget.NewSurvey()
	if err := errors.Join(readAll(ws, db), clean(ws, db, project, collect)); err != nil {
		return Forgotten{}, err
	}
	if checkpoint.IsLineID(text) {
		id, text = text, "- "+survey.Line(text)
	}
	found := survey.Find(text)
	files, err := dropFiles(ws, db, project, forget.InFile(text), options.Snapshots && !options.DryRun)
	if err == nil && len(found.Sentences)+len(files) == 0 {
		err = errors.New("0 lines of this project hold that; copy the words from `ckpt show` or `ckpt recall`, or an id from `ckpt show --explain`")
	}
	result := Forgotten{Kind: store.KindLine, ID: id, Sentences: len(found.Sentences), Missing: len(found.Missing), Files: files}
	if err != nil || options.DryRun {
		result.Texts = found.Sentences
		return result, err
	}
	if len(found.Lines) == 0 && options.Snapshots { // What snapshots no longer need is erased with a tombstone too.
		found.Lines = []forget.Line{forget.LineOf(text, true)}
	}
	tombstones := lineTombstones(project, found.Lines...)
	if _, err := apply(ws, db, tombstones); err != nil {
		return result, err
	}
	return result, verify(ws, db, store.SetOf(tombstones))
}

// verify searches all again, and names each place that still holds what is gone.
func verify(ws *workspace.Workspace, db *store.Store, gone forget.Set) error {
	survey, collect := forget.NewSurvey()
	files, err := exports.Clean(ws, db, gone.Holds)
	err = errors.Join(err, clean(ws, db, ws.Place.Project, collect))
	if left := append(survey.Places(gone), files...); err == nil && len(left) > 0 {
		err = fmt.Errorf("the text is still in %s; edit or delete a file yourself, and remove anything else whole with `ckpt forget ID`", strings.Join(left, ", "))
	}
	return err
}

func lineTombstones(project string, lines ...forget.Line) (tombstones []store.Tombstone) {
	for _, line := range lines {
		tombstones = append(tombstones, store.Tombstone{Kind: store.KindLine, Project: project, ID: line.ID, Fingerprint: line.Fingerprint, Pending: true})
	}
	return tombstones
}

// readAll takes in what has been said but not read yet.
func readAll(ws *workspace.Workspace, db *store.Store) error {
	return errors.Join(Erase(ws, db), engine.CatchUpProject(ws, db), memory.Index(ws, ws.Place.Project))
}

// apply dates a new tombstone after all that the project has read or forgotten, since a clock may have been wrong.
func apply(ws *workspace.Workspace, db *store.Store, tombstones []store.Tombstone) ([]checkpoint.Meta, error) {
	last, lastErr := db.LastForgotten(ws.Place.Project)
	rows, err := db.Sessions(store.SessionFilter{Project: ws.Place.Project})
	if err = errors.Join(lastErr, err); err != nil {
		return nil, err
	}
	for _, row := range rows {
		l, _ := ledger.Read(row)
		last = workspace.LatestOf(last, l.NewestStamp)
	}
	at := workspace.LatestOf(ws.Now(), last.Add(time.Nanosecond)).UTC() // Another store knows one forgetting by its one date.
	for i := range tombstones {
		tombstones[i].At = cmp.Or(tombstones[i].At, at)
	}
	gone, err := db.Forget(tombstones...)
	if err == nil {
		err = Erase(ws, db)
	}
	return gone, errors.Join(err, exports.Refresh(ws, db, gone))
}

// Erase removes from the disk what tombstones name. It also finishes the work of a process that was killed.
func Erase(ws *workspace.Workspace, db *store.Store) error {
	tombstones, err := db.Unerased()
	byProject := map[string][]store.Tombstone{}
	for _, t := range tombstones {
		byProject[t.Project] = append(byProject[t.Project], t)
	}
	for project, tombstones := range byProject {
		if gone := store.SetOf(tombstones); err == nil && !gone.Empty() {
			_, err = dropFiles(ws, db, project, func([]byte) bool { return false }, false)
			err = errors.Join(err, clean(ws, db, project, gone))
		}
	}
	if err == nil && len(tombstones) > 0 {
		ws.Warn(exports.RemoveReports(ws))
		err = db.Erase(tombstones)
	}
	if err != nil {
		return fmt.Errorf("what was forgotten may still be on disk; `ckpt prune` finishes erasing it: %w", err)
	}
	return nil
}
