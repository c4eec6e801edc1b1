package ledger

import (
	"cmp"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/shell/shellrun"
	"ckpt/internal/store"
)

// Work says which piece of work a session is at.
type Work struct {
	Piece
	// Background is another session's work, until this one has shown for good whether it continues that.
	Background *Background `json:"background,omitempty"`
	// Head is the branch that was last known to be checked out, and Changed says that a file has been changed
	// or committed since a hook looked.
	Head    string `json:"head,omitempty"`
	Changed bool   `json:"changed,omitempty"`
	// Seen says that a hook has looked, so that an empty Head means that there is no branch.
	Seen bool `json:"seen,omitempty"`
	// OthersOpen says that the branch had more open work at the start than the session was given.
	OthersOpen bool `json:"others_open,omitempty"`
	// Resumed says that the session has taken the route of work that it was told to continue.
	Resumed bool `json:"resumed,omitempty"`
	// Saved is the work of the last checkpoint, and Unsure says that the session had not yet shown it to be its own.
	Saved  Piece `json:"saved,omitzero"`
	Unsure bool  `json:"unsure,omitempty"`
	// Over says that it had probably ended there.
	Over bool `json:"over,omitempty"`
	// OverOnCommit is that checkpoint's AwaitsCommit, if a commit since then would end the work.
	OverOnCommit time.Time `json:"over_on_commit,omitzero"`
	// Aside is set while the session is at requests that seem to be for other work, but have changed no file.
	Aside *Aside `json:"aside,omitempty"`
	// Edited is when the work last changed a file. TakenUnfinished says that the session took it on with more left
	// than a commit, and has changed no file since.
	Edited          time.Time `json:"edited,omitzero"`
	TakenUnfinished bool      `json:"taken_unfinished,omitempty"`
}

// Aside is where a session turned from its work, for a question, a chore or the plan of another task.
type Aside struct {
	// Left is the last checkpoint before Turn, and Order the time by which that sorts.
	Left  string    `json:"left"`
	Order time.Time `json:"order"`
	Turn  int       `json:"turn"`
}

// Piece is a piece of work without its words, which only a session's items hold.
type Piece struct {
	ID string `json:"id,omitempty"`
	// Title is a policy.TitleKey.
	Title  uint32 `json:"title,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Background is the work that a session was given.
type Background struct {
	Piece
	policy.Background
	// ContextFrom is the context object that came with it.
	ContextFrom string `json:"context_from,omitempty"`
	// SetAside says that the session is at other work so far, so its checkpoints leave out all that is inherited.
	SetAside bool `json:"set_aside,omitempty"`
	// Reopened says that the user has asked to go on with work that was over, so its task's rules hold again.
	Reopened bool `json:"reopened,omitempty"`
}

// SetAside reports whether the session has a background that it does not continue.
func (w *Work) SetAside() bool { return w.Background != nil && w.Background.SetAside }

// PastTheTask reports whether the session has a background whose task's rules have ended.
func (w *Work) PastTheTask() bool {
	return w.Background != nil && w.Background.Over && !w.Background.Reopened
}

// PieceOf returns a checkpoint's work as a session would go on with it. What has another name or another
// owner stays theirs, and has no ID here.
func PieceOf(row store.Session, saved checkpoint.Meta) Piece {
	piece := Piece{Title: policy.TitleKey(saved.Work.Title), Branch: saved.Work.Branch}
	if saved.Route == row.Route && saved.AgentID == row.AgentID && !saved.Foreign() {
		piece.ID = saved.WorkID()
	}
	return piece
}

// Current returns the work that the session is at. Its ID is empty until it has saved or continued any.
func (w *Work) Current() Piece {
	if b := w.Background; b != nil && !b.SetAside {
		return Piece{ID: cmp.Or(b.ID, w.ID), Title: b.Title, Branch: cmp.Or(w.Branch, b.Branch)}
	}
	return w.Piece
}

// Save describes the current work for a checkpoint of these items, all but its stage.
func (w *Work) Save(s *session.State, items []checkpoint.Item) checkpoint.Work {
	piece := w.Current()
	piece.Branch = cmp.Or(piece.Branch, w.Head)
	saved := checkpoint.Work{ID: piece.ID, Title: policy.Title(items, piece.Title), Branch: piece.Branch}
	// "hi" and "/init" stand as a title only until there is a better one.
	severalWords := strings.ContainsFunc(saved.Title, func(r rune) bool { return r == ' ' || r > '~' })
	if request := s.Request(); len(request) > 0 && request[0].NamesWork() && severalWords {
		if w.Background != nil && !w.SetAside() {
			w.Background.Title = policy.TitleKey(saved.Title)
		} else {
			w.Title = policy.TitleKey(saved.Title)
		}
	}
	if w.Saved.ID != saved.ID {
		if w.Aside != nil { // The turns aside were the start of this work.
			saved.Replaces, saved.ReplacesAfter, w.Aside = w.Saved.ID, w.Aside.Order, nil
		} else if w.Unsure {
			saved.Replaces = w.Saved.ID
		}
	}
	w.Saved, w.Unsure = piece, w.Background != nil || s.Progress.Edits == 0 && !s.Inherits()
	return saved
}

// Inherit notes how far the work of a checkpoint had got.
func (w *Work) Inherit(from *checkpoint.Checkpoint) {
	if !from.Edited.Before(w.Edited) {
		w.Edited, w.TakenUnfinished = from.Edited, from.Work.AwaitsCommit.IsZero() && from.Work.Stage != checkpoint.Committed
	}
}

// Judge notes how a checkpoint leaves the work.
func (w *Work) Judge(saved *checkpoint.Checkpoint, awaitsCommit bool) {
	if saved.Edited = w.Edited; awaitsCommit && !w.TakenUnfinished {
		saved.Work.AwaitsCommit = w.Edited
	}
	if w.Aside != nil {
		return
	}
	w.Over, w.OverOnCommit = policy.Over(saved.Work), time.Time{}
	if policy.IsTrunk(saved.Work.Branch) {
		w.OverOnCommit = saved.Work.AwaitsCommit
	}
}

// Elsewhere returns the branch that the session has moved to or has checked out, if that is not the last checkpoint's.
func (w *Work) Elsewhere() string {
	switch {
	case w.Moved():
		return w.Branch
	case w.Saved.Branch != "" && w.Head != w.Saved.Branch:
		return w.Head
	}
	return ""
}

// Moved reports whether files have been changed on another branch than that of the last checkpoint.
func (w *Work) Moved() bool {
	return w.Saved.Branch != "" && w.Branch != "" && w.Saved.Branch != w.Branch
}

// Fold applies an event of the transcript, and notes the branch on which it changes or commits files.
func (w *Work) Fold(s *session.State, event session.Event) {
	reported, switched, changes := s.Branch, s.Git.Branch, s.Progress.Edits+s.Progress.Commits
	edits := s.Progress.Edits
	if s.Apply(event); s.Progress.Edits > edits {
		w.Edited, w.TakenUnfinished = s.Progress.Updated, false
	}
	switch {
	case s.Git.Branch != switched && s.Git.Branch != "":
		commits := s.Git.Commits
		uncommitted := s.Progress.Edits > 0 && (len(commits) == 0 || commits[len(commits)-1].Edits < s.Progress.Edits)
		if w.Head = s.Git.Branch; uncommitted && shellrun.BranchedWithChanges(event.Subject, event.Text) {
			w.Branch = w.Head
		}
	case s.Branch != reported && (reported != "" || w.Head == "" && !w.Seen) && s.Branch != "HEAD":
		w.Head = s.Branch
	}
	if s.Progress.Edits+s.Progress.Commits > changes {
		w.Branch, w.Changed = cmp.Or(w.Head, w.Branch), true
	}
}

// See takes the branch that is checked out, which a transcript does not show if that was done in another terminal.
// A client may also name a branch where ckpt sees none, as below a repository of dotfiles.
func (w *Work) See(head string) {
	if w.Changed && head != w.Head && (head != "" || !w.Seen) {
		w.Branch = head
	}
	w.Head, w.Changed, w.Seen = head, false, true
}
