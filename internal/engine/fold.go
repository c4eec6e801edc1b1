package engine

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/transcript"
)

// catchUp folds what is new in the session's transcript and in the project's own files.
// A transcript that cannot be read is reported, and the session goes on with what it has.
func (e *Engine) catchUp(t *tracked) {
	if e.Config.Disable && t.Transcript != "" || t.off {
		return
	}
	if agent, err := agents.Named(t.Agent); err == nil && t.Transcript != "" {
		model, window := t.state.Model, t.state.Progress.Window
		sink := replaying{t, e}
		if t.read, err = e.reader(agent).Read(t.Transcript, &t.ledger.Position, sink); err != nil {
			e.report(fmt.Errorf("read the transcript of session %s: %w", t.ID, err))
		} else if !t.read.Behind {
			sink.replayUntil(e.Now())
		}
		if t.read.Bytes > 0 && t.read.Modified.After(t.Active) {
			// A file system's clock can be ahead, and would keep the session the newest.
			t.Active = slices.MinFunc([]time.Time{t.read.Modified, e.Now()}, time.Time.Compare)
		}
		if len(t.read.Files) > 0 {
			t.Transcript = t.read.Files[0]
		}
		t.Tokens, t.ledger.Modified = t.state.Progress.Tokens, t.read.Modified
		// A client that gives its pid also says in each hook whether it is headless.
		t.Headless = t.Headless || t.state.Headless && t.PID == 0
		if t.read.Bytes > 0 && t.Tokens > 0 {
			t.ledger.Marks.Observe(t.Tokens, false)
		}
		if t.CompactsAt == 0 || model != "" && model != t.state.Model || window != t.state.Progress.Window {
			t.CompactsAt = agent.CompactsAt(t.state.Model, t.state.Progress.Window, t.Headless, e.Env.Get)
		}
	}
	e.report(e.readJournal(t))
}

func (e *Engine) reader(agent harness.Agent) transcript.Reader {
	return transcript.Reader{Agent: agent, Clean: e.Clean, Deadline: e.ReadUntil, Skim: true}
}

// Apply folds an event of the transcript.
func (t *tracked) Apply(event session.Event) {
	if t.unheard.hide(&event) {
		return
	}
	if gone := t.forgottenFrom(cmp.Or(event.At, t.state.Progress.Updated), event.ByUser()); gone.HasLines() {
		event = event.Without(gone)
	}
	if from := t.rebuiltFrom; from != nil && (event.Kind == session.Compaction || event.Kind == session.Prompt) {
		if t.rebuiltFrom = nil; event.Kind == session.Compaction { // The client has cut off what came before.
			t.inherit(from)
		}
	}
	t.apply(event)
	t.noteWrite(event)
	switch event.Kind {
	case session.Setting, session.Unknown:
		return
	case session.Usage, session.Compaction:
		// The sizes that a refold passes on its way to the last checkpoint have had their triggers.
		if progress := t.state.Progress; progress.Consumed >= t.ledger.Marks.Saved.Consumed {
			t.ledger.Marks.Observe(progress.Tokens, event.Kind == session.Compaction)
		}
	case session.Prose:
		t.ledger.LastProse = hashText(event.Text)
	default:
	}
	t.ledger.Events++
	t.ledger.Closing = t.ledger.Closing.after(event)
}

// Restart drops what came from the transcript, which is about to be read again.
func (t *tracked) Restart() {
	t.state.Restart()
	t.touch()
	t.ledger.Closing = nil
}

// after returns what is left of the overlay once the transcript has shown one more event.
func (c *closing) after(event session.Event) *closing {
	switch {
	case c == nil || event.Subagent:
	case event.Kind == session.Prompt || event.Kind == session.Rewind:
		return nil
	case c.Message == "" && (event.Kind == session.Prose || event.Kind == session.Edit):
		return nil // The turn went on after all.
	case event.Kind == session.Prose && strings.HasSuffix(c.Message, strings.TrimSpace(event.Text)):
		c.Message = ""
	}
	return c
}

// overlaid returns the state with the end of the turn that a hook has reported. It is only to be read.
func (t *tracked) overlaid() *session.State {
	if c := t.ledger.Closing; c != nil {
		return t.state.Concluded(c.Message, c.Unfinished, c.At)
	}
	return t.state
}

// standing returns what still stands in the session, with the overlay.
func (e *Engine) standing(t *tracked) []checkpoint.Item {
	if t.items == nil {
		t.items = brief.Distill(t.overlaid(), briefTree(t.Tree), e.Config.Layers)
	}
	return t.items
}

func hashText(parts ...string) uint64 {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(strings.TrimSpace(part)))
		_, _ = hash.Write([]byte{0})
	}
	return hash.Sum64()
}

func briefTree(root string) brief.Tree { return brief.Tree{Root: root, AgentFolders: agents.Folders()} }
