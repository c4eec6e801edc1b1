package policy

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
)

// A request is small if it took no more turns and changed no more files than this.
const smallTurns, smallFiles = 2, 2

// StageOf says whether a session's work looks finished. items are what stands in it.
func StageOf(s *session.State, items []checkpoint.Item) checkpoint.Stage {
	// Not every client marks the end of a turn, but one that ends with the agent's words was not cut off.
	cutOff := s.Turn.Stage == session.Stopped || s.Turn.Stage == session.Running && s.Turn.Spoke == 0
	// A checkout makes the brief drop a failure, but only an edit can have mended it.
	failing := slices.ContainsFunc(s.Failures, func(f session.Failure) bool { return f.Kind.IsCheck() && f.Open() && f.Edits == s.Progress.Edits })
	if cutOff || failing || slices.ContainsFunc(items, isLeft) || saysSomethingIsLeft(s) {
		return checkpoint.Unfinished
	}
	if s.Turn.Stage != session.Finished {
		return checkpoint.Open
	}
	if commits := s.Git.Commits; len(commits) > 0 && commits[len(commits)-1].Edits == s.Progress.Edits {
		return checkpoint.Committed
	}
	if small := s.Turn.Number <= smallTurns && len(s.Files) <= smallFiles; len(s.ExternalItems()) == 0 && (small || onlyQuestions(s)) {
		return checkpoint.Answered
	}
	return checkpoint.Open
}

// AwaitsCommit reports whether a commit is all that is left of work at this stage.
func AwaitsCommit(s *session.State, items []checkpoint.Item, stage checkpoint.Stage) bool {
	ofGit := func(item checkpoint.Item) bool { return item.Kind == checkpoint.KindGit }
	if stage == checkpoint.Unfinished && slices.ContainsFunc(items, ofGit) {
		stage = StageOf(s, slices.DeleteFunc(slices.Clone(items), ofGit))
	}
	return s.Turn.Stage == session.Finished && (stage == checkpoint.Open || stage == checkpoint.Answered)
}

// onlyQuestions reports whether the user has asked for nothing but answers, and no file has changed.
func onlyQuestions(s *session.State) bool {
	isQuestion := func(said session.Sentence) bool { return said.Form.Any(prose.Question) }
	return len(s.Files) == 0 && !slices.ContainsFunc(s.Messages, func(m session.Message) bool {
		return m.NamesWork() && !slices.ContainsFunc(m.Sentences, isQuestion)
	})
}

// isLeft reports whether an item is a step to take, a failure to mend, or a goal that someone has just written down.
// A server that still runs is none of these.
func isLeft(item checkpoint.Item) bool {
	if item.Section == checkpoint.Goal {
		return item.Explicit && item.Kind == "" && item.Layer == checkpoint.Critical && !item.Inherited
	}
	return (item.Section == checkpoint.Next || item.Section == checkpoint.Failing) && item.Kind != checkpoint.KindJob && item.Kind != checkpoint.KindTurn
}
