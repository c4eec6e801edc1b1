package engine

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

// piece returns the work that the session is at. Its ID is empty until it has saved or continued any.
func (t *Tracked) piece() ledger.Piece {
	w := &t.Ledger.Work
	if b := w.Background; b != nil && !b.SetAside {
		return ledger.Piece{ID: cmp.Or(b.ID, w.ID), Title: b.Title, Branch: cmp.Or(w.Branch, b.Branch)}
	}
	return w.Piece
}

// pieceOf returns a checkpoint's work as t would go on with it. What has another name or another
// owner stays theirs, and has no ID here.
func (t *Tracked) pieceOf(saved checkpoint.Meta) ledger.Piece {
	piece := ledger.Piece{Title: policy.TitleKey(saved.Work.Title), Branch: saved.Work.Branch}
	if saved.Route == t.Route && saved.AgentID == t.AgentID && !saved.Foreign() {
		piece.ID = saved.WorkID()
	}
	return piece
}

// workOf says which work a checkpoint of these items belongs to, and notes that it is saved.
func (t *Tracked) workOf(items []checkpoint.Item, code *checkpoint.Code) checkpoint.Work {
	w := &t.Ledger.Work
	if t.turnedToOtherWork() {
		t.settle()
		w.ID, w.Title, w.Unsure = "", 0, false
	}
	if t.piece().ID == "" {
		if w.ID = checkpoint.NewWorkID(); t.isNamed() {
			w.ID = checkpoint.WorkIDOf(t.Tree, t.Route, t.AgentID)
		}
	}
	piece := t.piece()
	if piece.Branch = cmp.Or(piece.Branch, w.Head); piece.Branch == "" && code != nil {
		piece.Branch = code.Branch
	}
	saved := checkpoint.Work{ID: piece.ID, Title: policy.Title(items, piece.Title), Branch: piece.Branch, Stage: t.stage}
	// "hi" and "/init" stand as a title only until there is a better one.
	if request := t.State.Request(); len(request) > 0 && request[0].NamesWork() && strings.ContainsFunc(saved.Title, isWordy) {
		if w.Title = policy.TitleKey(saved.Title); w.Background != nil && !w.SetAside() {
			w.Title, w.Background.Title = 0, w.Title
		}
	}
	if w.Unsure && w.Saved.ID != saved.ID && t.Agent != workspace.ManualAgent {
		saved.Replaces = w.Saved.ID
	}
	w.Saved, w.Unsure = piece, w.Background != nil || t.State.Progress.Edits == 0 && !t.State.Inherits()
	return saved
}

// isWordy reports whether a character shows a text to be more than one word.
func isWordy(r rune) bool { return r == ' ' || r > '~' }

// isNamed reports whether a route or an agent id says which work the session is at.
func (t *Tracked) isNamed() bool { return t.Route != checkpoint.DefaultRoute || t.AgentID != "" }

// turnedToOtherWork reports whether a new request has had other files changed, on another branch, since the last
// checkpoint. The earlier work then stays on its branch.
func (t *Tracked) turnedToOtherWork() bool {
	w, edits := &t.Ledger.Work, t.Ledger.Marks.Saved.Edits
	if t.isNamed() || edits == 0 || edits == t.State.Progress.Edits || w.Saved.Branch == "" || w.Branch == "" || w.Saved.Branch == w.Branch {
		return false
	}
	request := t.State.Request()
	return len(request) > 0 && request[0].Edits >= edits && !slices.ContainsFunc(t.State.Files, func(f session.File) bool {
		return f.LastEdit > edits && f.FirstTurn < request[0].Turn
	})
}

// followBranch folds an event, and notes the branch on which it changes or commits files.
func (t *Tracked) followBranch(event session.Event) {
	w, s := &t.Ledger.Work, t.State
	reported, switched, changes := s.Branch, s.Git.Branch, s.Progress.Edits+s.Progress.Commits
	t.Add(event)
	switch {
	case s.Git.Branch != switched && s.Git.Branch != "":
		commits := s.Git.Commits
		uncommitted := s.Progress.Edits > 0 && (len(commits) == 0 || commits[len(commits)-1].Edits < s.Progress.Edits)
		if w.Head = s.Git.Branch; uncommitted && strings.Contains(event.Text, "Switched to a new branch") && !strings.Contains(event.Subject, "stash") {
			w.Branch = w.Head // The changes have come along.
		}
	case s.Branch != reported && (reported != "" || w.Head == "") && s.Branch != "HEAD":
		w.Head = s.Branch
	}
	if s.Progress.Edits+s.Progress.Commits > changes {
		w.Branch, w.Changed = cmp.Or(w.Head, w.Branch), true
	}
}

// lookAtBranch corrects what the transcript has shown, which lacks a checkout made in another terminal.
// Only a hook or a save by hand may call it: later, the branch may be that of other work.
func lookAtBranch(ws *workspace.Workspace, t *Tracked) {
	w := &t.Ledger.Work
	if head := work.Branch(ws); head != w.Head {
		if w.Head = head; w.Changed && (head != "" || ws.Location.GitDir == "") {
			w.Branch = head
		}
	}
	w.Changed = false
}

// judgeBackground sets the background aside, or takes it up again, as the session's requests and edits show.
func (t *Tracked) judgeBackground() {
	b := t.Ledger.Work.Background
	if b == nil {
		return
	}
	continues, final := policy.Continues(t.State, b.Background)
	if b.SetAside == continues {
		b.SetAside, t.items = !continues, nil
	}
	if final {
		t.settle()
	}
}

// settle makes the present judgement of the background final.
func (t *Tracked) settle() {
	w := &t.Ledger.Work
	if w.SetAside() {
		t.Ledger.ContextFrom, t.Ledger.CriticalKeys = t.context()
		t.State, t.Ledger.Check = t.State.Alone(), nil
		t.Touch()
	}
	w.Piece, w.Background = t.piece(), nil
}

// Continued returns the state without a background that the session does not continue. It is only to be read.
func (t *Tracked) Continued() *session.State {
	if t.Ledger.Work.SetAside() {
		return t.State.Alone()
	}
	return t.State
}

// context returns the checkpoint that holds the session's context object, and that object's critical keys.
func (t *Tracked) context() (from string, criticalKeys []string) {
	if w := &t.Ledger.Work; w.SetAside() && w.Background.ContextFrom == t.Ledger.ContextFrom {
		return "", nil
	}
	return t.Ledger.ContextFrom, t.Ledger.CriticalKeys
}

// takeAsBackground gives a session another's checkpoint, which it keeps only if it turns out to continue that.
// Inheriting is not work, so the session saves nothing until it has done some.
func takeAsBackground(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint, how policy.Background) {
	if saved.Session != t.ID {
		t.Parent = saved.Session
		continueNotes(ws, t, saved.Session)
	}
	WithoutWork(ws, t, func() {
		t.Inherit(saved)
		t.Ledger.Work.Background = &ledger.Background{Piece: t.pieceOf(saved.Meta), Background: how, ContextFrom: t.Ledger.ContextFrom}
	})
}

// takeOver makes a session continue a checkpoint's work, whatever it goes on to ask for, and under that work's name.
func takeOver(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint) {
	t.takeRoute(saved.Route)
	takeAsBackground(ws, t, saved, policy.Background{})
	t.settle()
}

func (t *Tracked) takeRoute(route string) {
	if t.Route == checkpoint.DefaultRoute && route != t.Route {
		t.Route, t.Ledger.Work.Resumed = route, true
	}
}
