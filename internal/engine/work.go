package engine

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

// workOf says which work a checkpoint of these items belongs to.
func (t *Tracked) workOf(items []checkpoint.Item, code *checkpoint.Code) checkpoint.Work {
	w := &t.Ledger.Work
	if w.Current().ID == "" {
		w.ID = work.NewID(t.Session)
	}
	if w.Head == "" && !w.Seen && code != nil {
		w.Head = code.Branch
	}
	saved := w.Save(t.State, items)
	if saved.Stage = t.stage; t.Agent == workspace.ManualAgent {
		saved.Replaces = "" // Saves by hand go to one piece of work after another.
	}
	return saved
}

// fold applies an event of the transcript.
func (t *Tracked) fold(event session.Event) {
	t.Ledger.Work.Fold(t.State, event)
	t.Touch()
}

// lookAtBranch is only for a hook or a save by hand: later, the branch may be that of other work.
func lookAtBranch(ws *workspace.Workspace, t *Tracked) { t.Ledger.Work.See(work.Branch(ws)) }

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
	if b.Over && !b.Reopened && policy.AsksToGoOn(t.State, b.Background) {
		b.Reopened, t.items = true, nil
	}
	if final {
		t.Settle()
	}
}

// Settle makes the present judgement of the background final.
func (t *Tracked) Settle() {
	w := &t.Ledger.Work
	if w.SetAside() {
		t.Ledger.ContextFrom, t.Ledger.CriticalKeys = t.context()
		t.Ledger.Check = nil
	}
	if kept := t.Continued(); kept != t.State {
		t.State = kept
		t.Touch()
	}
	w.Piece, w.Background = t.Ledger.Work.Current(), nil
}

// Continued returns the state without what the session does not take on of its background. It is only to be read.
func (t *Tracked) Continued() *session.State {
	if t.Ledger.Work.SetAside() {
		return t.State.Alone()
	} else if t.Ledger.Work.PastTheTask() {
		return rules.PastEarlierTasks(t.State, 0)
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

// TakeAsBackground gives a session another's checkpoint, which it keeps only if it turns out to continue that.
// Inheriting is not work, so the session saves nothing until it has done some.
func TakeAsBackground(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint, how policy.Background) {
	if saved.Session != t.ID {
		t.Parent = saved.Session
		continueNotes(ws, t, saved.Session)
	}
	WithoutWork(ws, t, func() {
		t.Inherit(saved)
		t.Ledger.Work.Background = &ledger.Background{Piece: ledger.PieceOf(t.Session, saved.Meta), Background: how, ContextFrom: t.Ledger.ContextFrom}
	})
}

// TakeOver makes a session continue a checkpoint's work, whatever it goes on to ask for, and under that work's name.
func TakeOver(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint) {
	t.takeRoute(saved.Route)
	TakeAsBackground(ws, t, saved, policy.Background{})
	t.Settle()
}

func (t *Tracked) takeRoute(route string) {
	if t.Route == checkpoint.DefaultRoute && route != t.Route {
		t.Route, t.Ledger.Work.Resumed = route, true
	}
}
