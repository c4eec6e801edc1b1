// Package forgetting removes a line, a note, a checkpoint or a session from everything that can hold it.
package forgetting

import (
	"errors"
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/store"
)

// Forgotten says what a forgetting removed.
type Forgotten struct {
	store.Forgotten
	// Sentences counts the distinct sentences that held a line. Only a dry run lists them, in Texts.
	Sentences int      `json:"sentences,omitempty"`
	Texts     []string `json:"texts,omitempty"`
	// Missing counts the parts of the given text that were nowhere.
	Missing int `json:"missing,omitempty"`
}

// ByID removes a note, a checkpoint, a session, or the line of a brief that has this id.
func ByID(ws *workspace.Workspace, id string) (Forgotten, error) {
	if checkpoint.IsLineID(id) {
		return Line(ws, id, false)
	}
	db, err := ws.Store()
	if err != nil {
		return Forgotten{}, err
	}
	forgotten, err := db.Forget(ws.Place.Project, id)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%.80q is no note, checkpoint or session of this project; `ckpt recall`, `ckpt list` and `ckpt show --explain` show the ids, and --line takes a line's text", id)
	}
	if err != nil {
		return Forgotten{}, err
	}
	return Forgotten{Forgotten: forgotten}, errors.Join(Erase(ws, db), exports.Refresh(ws, db, forgotten.Checkpoints))
}

// Line removes every sentence of the project that holds a text, or the line with that id, and then looks for it again.
func Line(ws *workspace.Workspace, text string, dryRun bool) (Forgotten, error) {
	db, err := ws.Store()
	if err != nil {
		return Forgotten{}, err
	}
	// What has been said but not read yet must be found too.
	if err := errors.Join(Erase(ws, db), engine.CatchUpProject(ws, db), memory.Index(ws, ws.Place.Project)); err != nil {
		return Forgotten{}, err
	}
	survey, err := survey(ws, db)
	if err != nil {
		return Forgotten{}, err
	}
	id := checkpoint.LineID(text)
	if checkpoint.IsLineID(text) {
		id, text = text, "- "+survey.Line(text)
	}
	found := survey.Find(text)
	if len(found.Sentences) == 0 {
		return Forgotten{}, errors.New("0 lines of this project hold that; copy the words from `ckpt show` or `ckpt recall`, or an id from `ckpt show --explain`")
	}
	result := Forgotten{Forgotten: store.Forgotten{Kind: store.KindLine, ID: id}, Sentences: len(found.Sentences), Missing: len(found.Missing)}
	if dryRun {
		result.Texts = found.Sentences
		return result, nil
	}
	gone, err := db.ForgetLines(ws.Place.Project, found.Lines)
	if err != nil {
		return result, err
	}
	if err := errors.Join(Erase(ws, db), exports.Refresh(ws, db, nil)); err != nil {
		return result, err
	}
	return result, checkForgotten(ws, db, gone)
}

func checkForgotten(ws *workspace.Workspace, db *store.Store, gone forget.Set) error {
	survey, err := survey(ws, db)
	if left := survey.Places(gone); err == nil && len(left) > 0 {
		return fmt.Errorf("the text is still in %s; edit or delete a file yourself, and for anything else run the command again, or `ckpt forget ID`", strings.Join(left, ", "))
	}
	return err
}

// survey reads all of the project's text.
func survey(ws *workspace.Workspace, db *store.Store) (*forget.Survey, error) {
	survey := forget.NewSurvey()
	pins, err := render.Pins(ws, ws.Place.Project)
	survey.Items("a pinned note", pins)
	return survey, errors.Join(err, db.Survey(ws.Place.Project, survey), surveySessions(ws, db, survey), surveyExports(ws, db, survey))
}

// Erase is the one way in which forgotten things leave the disk, whether they were forgotten just now,
// on another machine, or by a process that was killed.
func Erase(ws *workspace.Workspace, db *store.Store) error {
	stones, err := db.Unerased()
	byProject := map[string][]store.Tombstone{}
	for _, t := range stones {
		byProject[t.Project] = append(byProject[t.Project], t)
	}
	for project, stones := range byProject {
		if gone := store.SetOf(stones); err == nil && !gone.Empty() {
			err = errors.Join(forgetInSessions(ws, db, project, gone), dropExportsFromSnapshots(ws, db, project))
		}
		if err == nil {
			err = db.Erase(project, stones) // It goes last, since it also scrubs the pages that held the old states.
		}
	}
	if err != nil {
		return fmt.Errorf("what was forgotten may still be on disk; `ckpt prune` finishes erasing it: %w", err)
	}
	return nil
}
