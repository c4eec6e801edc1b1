package session

import (
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
)

// Return is files being put back from outside the session, by `ckpt rewind` or `ckpt undo`.
type Return struct {
	// Line tells of it in the brief.
	Line string
	// To, if set, is the checkpoint whose files came back in place of later work. Without it nothing is taken back.
	To *checkpoint.Checkpoint
	// Paths are the files that changed, relative to the work tree. Whole says that all were asked for.
	Paths []string
	Whole bool
	// Undoes, unless zero, is the time of an earlier return that this one takes back.
	Undoes time.Time
}

// Return notes that files were put back, and drops what the agent has claimed of the work that is gone:
// all that the checkpoint does not have too. What the user said stays, and so do commits.
func (s *State) Return(r Return) {
	s.outdateChecks()
	s.external.items = slices.DeleteFunc(s.external.items, func(h ExternalItem) bool {
		return h.Kind == checkpoint.KindReturn || h.Kind == checkpoint.KindCheck
	})
	if r.To != nil {
		s.takeBack(r)
	}
	// It is how things stand now, so it outranks all else that was written down.
	const lead = 6
	s.write(Event{Items: []checkpoint.Item{{
		Section: checkpoint.Done, Kind: checkpoint.KindReturn, Text: r.Line, Origin: checkpoint.FromTool, Layer: checkpoint.Critical, Score: lead,
		Source: "events", Reason: "the files were changed from outside the session",
	}}})
}

// Replay applies a past return to what has been read from the transcript again. What was written down
// or inherited has had it once, and may be newer.
func (s *State) Replay(r Return) {
	held := s.external
	s.external = external{}
	if s.outdateChecks(); r.To != nil {
		s.takeBack(r)
	}
	s.external = held
}

func (s *State) takeBack(r Return) {
	stood := func(text string) bool {
		return slices.ContainsFunc(r.To.Items, func(item checkpoint.Item) bool { return strings.Contains(item.Text, text) })
	}
	changed := make(map[string]bool, len(r.Paths))
	for _, name := range r.Paths {
		changed[name] = true
	}
	undone := s.takeBackFiles(r, changed, stood)
	for i := range s.Messages {
		if m := &s.Messages[i]; m.Kind == checkpoint.KindSummary || m.Kind == checkpoint.KindReply && undone(m) {
			m.Sentences = slices.DeleteFunc(m.Sentences, func(sentence Sentence) bool { return !stood(sentence.Text) })
		}
	}
	s.Messages = slices.DeleteFunc(s.Messages, func(m Message) bool { return len(m.Sentences) == 0 })
	changedKeys := make(map[uint32]bool, len(changed))
	for path := range changed {
		changedKeys[checkpoint.KeyOf(path)] = true
	}
	s.external.items = slices.DeleteFunc(s.external.items, func(h ExternalItem) bool {
		if h.Pinned || h.Origin == checkpoint.FromFile || stood(h.Text) {
			return false
		}
		if h.Section == checkpoint.Files {
			return changed[h.Text] || changedKeys[h.Key]
		}
		return (r.Whole || mentionsAny(h.Text, r.Paths)) && claimsWork(h.Item)
	})
	if !r.Whole {
		return
	}
	s.Failures = slices.DeleteFunc(s.Failures, func(f Failure) bool { return f.Open() && !stood(f.Command) })
	for _, tasks := range [][]Task{s.tasks, s.external.inheritedTasks} {
		for i, task := range tasks {
			wasDone := func(then checkpoint.Task) bool {
				return then.Title == task.Title && then.Status == checkpoint.Completed
			}
			if task.Origin == checkpoint.FromAgent && task.Status == checkpoint.Completed && !slices.ContainsFunc(r.To.Tasks, wasDone) {
				tasks[i].Status = checkpoint.Pending
			}
		}
	}
}

// takeBackFiles drops the files whose every edit is gone. It returns a test for the messages of the turns that did the work.
func (s *State) takeBackFiles(r Return, changed map[string]bool, stood func(string) bool) func(*Message) bool {
	var edited []File
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool {
		// The session may reach the work tree by another path.
		for name := f.Path; name != ""; _, name, _ = strings.Cut(name, "/") {
			if changed[name] {
				edited = append(edited, f)
				return !stood(name)
			}
		}
		return false
	})
	// A command may change files unseen, so any turn with a step counts.
	worked := map[int]bool{s.Turn.Number: s.Turn.Edits+s.Turn.Commands > 0}
	for i := range s.Messages {
		m := &s.Messages[i]
		worked[m.Turn] = worked[m.Turn] || m.Worked || m.Steps > 0
	}
	return func(m *Message) bool {
		during := func(f File) bool { return f.FirstTurn <= m.Turn && m.Turn <= f.LastTurn }
		return worked[m.Turn] && (r.Whole || slices.ContainsFunc(edited, during))
	}
}

// claimsWork tells the items that say how far the code has got.
func claimsWork(item checkpoint.Item) bool {
	switch item.Section {
	case checkpoint.Done, checkpoint.Failing:
		return !slices.Contains([]checkpoint.Kind{checkpoint.KindCommit, checkpoint.KindPush, checkpoint.KindBranch, checkpoint.KindTurn}, item.Kind)
	case checkpoint.Conversation:
		return item.Kind == checkpoint.KindReply || item.Kind == checkpoint.KindSummary
	default:
		return item.Kind == checkpoint.KindGit
	}
}

func mentionsAny(text string, paths []string) bool {
	return slices.ContainsFunc(paths, func(name string) bool { return strings.Contains(text, name[strings.LastIndexByte(name, '/')+1:]) })
}
