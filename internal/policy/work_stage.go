package policy

import (
	"slices"
	"strings"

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
	failing := slices.ContainsFunc(s.Failures, func(f session.Failure) bool { return f.Kind.IsCheck() && f.Open() })
	if cutOff || failing || slices.ContainsFunc(items, isLeft) || saysSomethingIsLeft(s) {
		return checkpoint.Unfinished
	}
	if s.Turn.Stage != session.Finished {
		return checkpoint.Open
	}
	if commits := s.Git.Commits; len(commits) > 0 && commits[len(commits)-1].Edits == s.Progress.Edits {
		return checkpoint.Committed
	}
	if len(s.ExternalItems()) == 0 && s.Turn.Number <= smallTurns && len(s.Files) <= smallFiles {
		return checkpoint.Answered
	}
	return checkpoint.Open
}

// isLeft reports whether an item is a step to take, a failure to mend, or a goal that someone has just written down.
// A server that still runs is none of these.
func isLeft(item checkpoint.Item) bool {
	if item.Section == checkpoint.Goal {
		return item.Explicit && item.Kind == "" && item.Layer == checkpoint.Critical && !item.Inherited
	}
	return (item.Section == checkpoint.Next || item.Section == checkpoint.Failing) && item.Kind != checkpoint.KindJob && item.Kind != checkpoint.KindTurn
}

// leftWords tell of work that is yet to be done.
const leftWords = "next|remain|remains|remaining|still|not yet|todo|left to|is left|are left|so far|wip|in progress|halfway|" +
	"unfinished|pending|later|tomorrow|i will|ill|then i|will follow|first step|step 1|part 1|phase 1|started|" +
	"als nächstes|nächster|nächste|noch|siguiente|falta|faltan|pendiente|todavía|ensuite|prochaine|reste|restent|" +
	"próximo|próxima|ainda|prossimo|manca|ancora|дальше|далее|следующий|осталось|остаётся|" +
	"次は|次に|次の|残り|まだ|下一步|接下来|剩余|还需|尚未|다음|남은|아직"

// saysSomethingIsLeft looks at the request in hand's last words: those of its follow-ups, such as "commit that
// for now", and of the agent's closing messages.
func saysSomethingIsLeft(s *session.State) bool {
	request := s.Request()
	for i := range slices.Backward(s.Messages) {
		m := &s.Messages[i]
		if len(request) > 0 && m == request[0] {
			break
		}
		if m.Closing || m.Order == s.Turn.Spoke || m.IsPrompt() {
			var text strings.Builder
			for j := range m.Sentences {
				text.WriteString(m.Sentences[j].Text + "\n")
			}
			if prose.ContainsAny(text.String(), strings.SplitSeq(leftWords, "|")) {
				return true
			}
		}
	}
	return false
}
