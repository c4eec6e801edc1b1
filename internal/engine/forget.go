package engine

import (
	"errors"
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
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

// Forget removes a note, a checkpoint, a session, or the line of a brief that has this id.
func (e *Engine) Forget(id string) (Forgotten, error) {
	if checkpoint.IsLineID(id) {
		return e.ForgetLine(id, false)
	}
	db, err := e.store()
	if err != nil {
		return Forgotten{}, err
	}
	forgotten, err := db.Forget(e.Place.Project, id)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%.80q is no note, checkpoint or session of this project; `ckpt recall`, `ckpt list` and `ckpt show --explain` show the ids, and --line takes a line's text", id)
	}
	if err != nil {
		return Forgotten{}, err
	}
	return Forgotten{Forgotten: forgotten}, errors.Join(e.erase(db), e.refreshExports(db, forgotten.Checkpoints))
}

// ForgetLine removes every sentence of the project that holds a text, or the line with that id, and then looks for it again.
func (e *Engine) ForgetLine(text string, dryRun bool) (Forgotten, error) {
	db, err := e.store()
	if err != nil {
		return Forgotten{}, err
	}
	// What has been said but not read yet must be found too.
	if err := errors.Join(e.erase(db), e.catchUpProject(db), e.index(e.Place.Project)); err != nil {
		return Forgotten{}, err
	}
	survey, err := e.survey(db)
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
	gone, err := db.ForgetLines(e.Place.Project, found.Lines)
	if err != nil {
		return result, err
	}
	if err := errors.Join(e.erase(db), e.refreshExports(db, nil)); err != nil {
		return result, err
	}
	return result, e.checkForgotten(db, gone)
}

func (e *Engine) checkForgotten(db *store.Store, gone forget.Set) error {
	survey, err := e.survey(db)
	if left := survey.Places(gone); err == nil && len(left) > 0 {
		return fmt.Errorf("the text is still in %s; edit or delete a file yourself, and for anything else run the command again, or `ckpt forget ID`", strings.Join(left, ", "))
	}
	return err
}

// survey reads all of the project's text.
func (e *Engine) survey(db *store.Store) (*forget.Survey, error) {
	survey := forget.NewSurvey()
	pins, err := e.pins(e.Place.Project)
	survey.Items("a pinned note", pins)
	return survey, errors.Join(err, db.Survey(e.Place.Project, survey), e.surveySessions(db, survey), e.surveyExports(db, survey))
}

// erase is the one way in which forgotten things leave the disk, whether they were forgotten just now,
// on another machine, or by a process that was killed.
func (e *Engine) erase(db *store.Store) error {
	stones, err := db.Unerased()
	byProject := map[string][]store.Tombstone{}
	for _, t := range stones {
		byProject[t.Project] = append(byProject[t.Project], t)
	}
	for project, stones := range byProject {
		if gone := store.SetOf(stones); err == nil && !gone.Empty() {
			err = errors.Join(e.forgetInSessions(db, project, gone), e.dropExportsFromSnapshots(db, project))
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
