package memory

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/store/search"
)

const (
	// usualTokens is about how much of a conversation is shown unless a budget is given.
	usualTokens        = 1500
	charactersPerToken = 3
)

// Opened is what an id names. One of its fields is set.
type Opened struct {
	Checkpoint   *checkpoint.Checkpoint
	Note         *checkpoint.Note
	Conversation *Conversation
}

// Conversation is a stretch of a session.
type Conversation struct {
	Session string `json:"session"`
	Agent   string `json:"agent"`
	Project string `json:"project"`
	Task
	search.Excerpt
	elsewhere bool
}

// Open finds what any id that ckpt prints stands for. A hit in a session gives the conversation around it, of about
// so many tokens. A session, a piece of work or a line of a brief gives its latest checkpoint.
func Open(ws *workspace.Workspace, id string, tokens int, reach Reach) (opened Opened, err error) {
	db, err := ws.Store()
	if err != nil {
		return opened, err
	}
	project, length := reach.project(ws), cmp.Or(tokens, usualTokens)*charactersPerToken
	switch {
	case id == "":
		opened.Checkpoint, err = ws.Find(id)
		return opened, err
	case search.IsID(id):
		excerpt, aroundErr := db.Around(project, id, length)
		opened, err = conversation(ws, db, excerpt, aroundErr)
	case strings.HasPrefix(id, "n-"):
		opened, err = openNote(db, project, id)
	case checkpoint.IsLineID(id):
		opened, err = openLine(ws, db, id)
	default:
		err = store.ErrNotFound
	}
	if errors.Is(err, store.ErrNotFound) {
		opened.Checkpoint, err = findCheckpoint(db, project, id)
	}
	if errors.Is(err, store.ErrNotFound) { // A session's text may outlive its checkpoints.
		excerpt, endErr := db.Ending(project, id, length)
		opened, err = conversation(ws, db, excerpt, endErr)
	}
	if errors.Is(err, store.ErrNotFound) {
		return Opened{}, fmt.Errorf("id %.80q %w; `ckpt list`, `ckpt resume` and `ckpt recall` show the ids", id, store.ErrNotFound)
	}
	return opened, err
}

func conversation(ws *workspace.Workspace, db *store.Store, excerpt search.Excerpt, err error) (Opened, error) {
	if err != nil || len(excerpt.Messages) == 0 {
		return Opened{}, cmp.Or(err, store.ErrNotFound)
	}
	s := excerpt.Session
	task, err := taskAt(db, s.ID, excerpt.At)
	return Opened{Conversation: &Conversation{s.ID, s.Agent, s.Project, task, excerpt, s.Project != ws.Place.Project}}, err
}

func openNote(db *store.Store, project, id string) (Opened, error) {
	note, err := db.Note(id)
	if err != nil || project != "" && note.Project != "" && note.Project != project {
		return Opened{}, cmp.Or(err, store.ErrNotFound)
	}
	return Opened{Note: &note}, nil
}

// openLine gives the rule that a line is, or else the latest checkpoint that has it.
func openLine(ws *workspace.Workspace, db *store.Store, id string) (Opened, error) {
	notes, notesErr := db.Notes(store.NoteFilter{Project: ws.Place.Project, Binding: true})
	for i, note := range notes {
		if checkpoint.LineID(note.Text) == id {
			return Opened{Note: &notes[i]}, nil
		}
	}
	saved, err := work.ByLine(db, ws.Place.Project, id)
	if len(saved) == 0 {
		return Opened{}, cmp.Or(notesErr, err, store.ErrNotFound)
	}
	whole, err := db.Load(saved[0])
	return Opened{Checkpoint: whole}, err
}

// findCheckpoint takes the id of a checkpoint, a session or a piece of work, or a unique part of one of the first two.
func findCheckpoint(db *store.Store, project, id string) (*checkpoint.Checkpoint, error) {
	saved, err := db.Checkpoints(store.Filter{Project: project, Session: id, Limit: 1})
	if err == nil && len(saved) == 0 {
		saved, err = db.Work(store.WorkFilter{Project: project, ID: strings.ToLower(id)})
	}
	if err == nil && len(saved) == 0 {
		saved, err = work.ByPartOfID(db, project, id)
	}
	if err != nil || len(saved) == 0 {
		return nil, cmp.Or(err, store.ErrNotFound)
	}
	return db.Load(saved[0])
}
