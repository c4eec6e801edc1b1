package engine

import (
	"fmt"
	"slices"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

// CatchUp folds what is new in the session's transcript and in the project's own files.
// A transcript that cannot be read is reported, and the session goes on with what it has.
func CatchUp(ws *workspace.Workspace, t *Tracked) {
	if ws.Config.Disable && t.Transcript != "" || t.IsOff {
		return
	}
	if agent, err := agents.Named(t.Agent); err == nil && t.Transcript != "" {
		model, window := t.State.Model, t.State.Progress.Window
		sink := replaying{t, ws}
		if len(t.Ledger.Position.Chain) == 0 && t.Ledger.Events > 0 {
			t.Ledger.ReadAfter = time.Time{} // It is read from its start again.
		}
		if t.Reading, err = ws.Reader(agent).Read(t.Transcript, &t.Ledger.Position, sink); err != nil {
			ws.Warn(fmt.Errorf("read the transcript of session %s: %w", t.ID, err))
		} else if !t.Reading.Behind {
			sink.replayUntil(ws.Now())
			t.forgetWaitingCalls()
			if t.Ledger.Events > 0 { // An empty one may yet get a copy of another session.
				t.MarkRead()
			}
		}
		if t.Reading.Bytes > 0 && t.Reading.Modified.After(t.Active) {
			// A file system's clock can be ahead, and would keep the session the newest.
			t.Active = slices.MinFunc([]time.Time{t.Reading.Modified, ws.Now()}, time.Time.Compare)
		}
		if len(t.Reading.Files) > 0 {
			t.Transcript = t.Reading.Files[0]
		}
		t.Tokens, t.Ledger.Modified = t.State.Progress.Tokens, t.Reading.Modified
		// A client that gives its pid also says in each hook whether it is headless.
		t.Headless = t.Headless || t.State.Headless && t.PID == 0
		if t.Reading.Bytes > 0 && t.Tokens > 0 {
			t.Ledger.Marks.Observe(t.Tokens, false)
		}
		if t.CompactsAt == 0 || model != "" && model != t.State.Model || window != t.State.Progress.Window {
			t.CompactsAt = agent.CompactsAt(t.State.Model, t.State.Progress.Window, t.Headless, t.Ledger.Limits)
		}
	}
	if t.Reading.Bytes > 0 {
		t.judgeBackground()
	}
	ws.Warn(readNotes(ws, t))
}

// Apply folds an event of the transcript.
func (t *Tracked) Apply(event session.Event) {
	if t.OffTimes.Hide(&event) {
		return
	}
	event = t.withoutForgotten(event)
	if from := t.rebuiltFrom; from != nil && (event.Kind == session.Compaction || event.Kind == session.Prompt) {
		if t.rebuiltFrom = nil; event.Kind == session.Compaction { // The client has cut off what came before.
			t.Inherit(from)
		}
	}
	t.addHearing(event)
	t.noteWrite(event)
	switch event.Kind {
	case session.Setting, session.Unknown:
		return
	case session.Usage, session.Compaction:
		// The sizes that a refold passes on its way to the last checkpoint have had their triggers.
		if progress := t.State.Progress; progress.Consumed >= t.Ledger.Marks.Saved.Consumed {
			t.Ledger.Marks.Observe(progress.Tokens, event.Kind == session.Compaction)
		}
	case session.Prose:
		t.Ledger.LastProse = workspace.HashText(event.Text)
	default:
	}
	t.Ledger.Events++
	t.Ledger.Closing = t.Ledger.Closing.After(event)
}

// Restart drops what came from the transcript, which is about to be read again.
func (t *Tracked) Restart() {
	t.State.Restart()
	t.Touch()
	t.Ledger.Closing, t.Ledger.ReadAfter = nil, time.Time{}
}

// Overlaid returns the state with the end of the turn that a hook has reported. It is only to be read.
func (t *Tracked) Overlaid() *session.State {
	if c := t.Ledger.Closing; c != nil {
		return t.Continued().Concluded(c.Message, c.Unfinished, c.At)
	}
	return t.Continued()
}

// Standing returns what still stands in the session, with the overlay.
func Standing(ws *workspace.Workspace, t *Tracked) []checkpoint.Item {
	if t.items == nil {
		state := t.Overlaid()
		t.items = brief.Distill(state, workspace.BriefTree(t.Tree), ws.Config.Layers)
		t.stage = policy.StageOf(state, t.items)
		t.awaitsCommit = policy.AwaitsCommit(state, t.items, t.stage)
	}
	return t.items
}
