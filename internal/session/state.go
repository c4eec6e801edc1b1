package session

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/rank"
)

const maxUnknownTypes = 16

// State is all that is remembered of a session. The zero value is ready to use.
type State struct {
	Progress                   Progress
	Dir, Branch, Model, Parent string
	Headless                   bool
	// UnknownTypes lists the first few record types that the adapter did not recognise.
	UnknownTypes []string

	// Turn is the turn that is running, or else the last one.
	Turn     Turn
	Messages []Message
	Files    []File
	Failures []Failure
	Jobs     []Job
	Git      Git
	// Changed says that the session has changed files, or run something that may have.
	Changed bool
	// Modifier is the latest command that may have changed files which it does not name, in the turn ModifierTurn.
	Modifier     string
	ModifierTurn int

	// messages counts all that was said, and so orders it.
	messages int
	// grown is the size of the pool: what the last pruning left, and all that came since.
	grown int
	// asides holds the turn before each recent aside.
	asides   []int
	inAside  bool
	check    checkpoint.Check
	commands []string
	tasks    []Task
	external external
	setup
}

// setup is the part of a state that is not saved.
type setup struct {
	matcher  *Matcher
	model    rank.Model
	keepsAll bool
	// features is scratch space.
	features rank.Features
}

// Apply folds one event into the state.
func (s *State) Apply(e Event) {
	switch e.Kind {
	case Inherited:
		s.inherit(e)
		return
	case Noted:
		s.write(e)
		return
	case Condensed:
		s.condense(e)
		return
	case Setting:
		s.applySetting(e)
	case Usage:
		s.applyUsage(e)
	case ToolCall:
		s.Turn.WentOn = s.Turn.WentOn || !e.Subagent && !s.inAside
	case ToolError:
	case Compaction:
		s.Progress.Compactions++
		s.Progress.Tokens = e.Tokens
	case Summary: // It is no work, so the restore that follows it need not save.
		s.say(checkpoint.KindSummary, e.Text)
	case Unknown:
		if len(s.UnknownTypes) < maxUnknownTypes && !slices.Contains(s.UnknownTypes, e.Subject) {
			s.UnknownTypes = append(s.UnknownTypes, strings.Clone(e.Subject))
		}
	default:
		s.applyWork(e)
	}
	if !e.At.IsZero() {
		s.Progress.Updated = e.At.UTC()
		if s.Progress.Started.IsZero() {
			s.Progress.Started = s.Progress.Updated
		}
	}
}

func (s *State) applyWork(e Event) {
	if e.Kind == Prompt {
		s.Progress.Prompts++
	}
	if s.aside(e) {
		return
	}
	switch e.Kind {
	case Prompt:
		s.applyPrompt(e)
	case Answer:
		s.applyAnswer(e)
	case Rejection:
		s.applyRejection(e)
	case Prose:
		s.applyProse(e.Text)
	case Plan:
		s.say(checkpoint.KindPlan, e.Text)
		if s.Turn.Declined { // An earlier draft was.
			s.Turn.Declined, s.Turn.LastStep = false, ""
		}
	case JobStart, JobEnd:
		s.applyJob(e)
	case TaskList, TaskChange:
		s.applyTasks(e)
	case Edit:
		s.applyEdit(e)
	case Command:
		s.applyCommand(e)
	case TurnEnd:
		if !s.endTurn(e.Outcome) {
			return
		}
	case Rewind:
		s.rewind(e.Turns)
	default:
		return
	}
	s.Progress.Work++
}

func (s *State) applySetting(e Event) {
	set := func(field *string, value string) {
		if value != "" && value != *field {
			*field = strings.Clone(value)
		}
	}
	set(&s.Dir, e.Dir)
	if e.Branch != "" && e.Branch != s.Branch {
		s.Git.Branch = ""
	}
	set(&s.Branch, e.Branch)
	set(&s.Model, e.Model)
	set(&s.Parent, e.Parent)
	s.Headless = s.Headless || e.Headless
}

func (s *State) applyUsage(e Event) {
	s.Progress.Consumed += e.Spent
	if !e.Subagent {
		s.Progress.Tokens = cmp.Or(e.Tokens, s.Progress.Tokens)
		s.Progress.Window = cmp.Or(e.Window, s.Progress.Window)
	}
}

// Restart drops all that came from the transcript, and keeps what was written down or inherited.
func (s *State) Restart() {
	*s = State{Progress: s.external.progress, external: s.external, setup: s.setup}
	s.undoubt(0)
}

// Concluded returns a copy whose turn is closed as a Stop hook reports it, with a last message that
// may not be in the transcript yet. The copy is for a checkpoint only, and is never saved.
func (s *State) Concluded(lastMessage string, unfinished bool, at time.Time) *State {
	s = s.clone()
	if strings.TrimSpace(lastMessage) != "" && digest(lastMessage) != s.Turn.lastProse {
		s.Apply(Event{Kind: Prose, Text: lastMessage, At: at})
	}
	end := Event{Kind: TurnEnd, Outcome: Succeeded, At: at}
	if unfinished {
		end.Outcome = Interrupted
	}
	s.Apply(end)
	return s
}

// digest tells messages apart by their length and their end.
func digest(message string) uint64 {
	const endBytes = 256
	message = strings.TrimSpace(message)
	h := fnv.New64a()
	_, _ = h.Write([]byte(message[max(len(message)-endBytes, 0):])) // A hash never fails.
	return h.Sum64() + uint64(len(message))
}
