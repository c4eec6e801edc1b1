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

// leftWords tell of work that is yet to be done.
const leftWords = "next|remain|remains|remaining|still|not yet|todo|left to|is left|are left|so far|wip|in progress|halfway|" +
	"unfinished|pending|later|tomorrow|i will|ill|then i|will follow|first step|step 1|part 1|phase 1|started|" +
	"als nächstes|nächster|nächste|noch|siguiente|falta|faltan|pendiente|todavía|ensuite|prochaine|reste|restent|" +
	"próximo|próxima|ainda|prossimo|manca|ancora|дальше|далее|следующий|осталось|остаётся|" +
	"次は|次に|次の|残り|まだ|下一步|接下来|剩余|还需|尚未|다음|남은|아직"

// idleWords make a sentence an offer of more, or a report that all is well, whatever leftWords it has.
const idleWords = "let me know|anything else|nothing else|nothing remains|nothing is left|nothing left|no remaining|" +
	"still pass|still passes|still passing|still green|still work|still works|still builds|still compiles|next to|remain unchanged|remains unchanged"

// saysSomethingIsLeft looks at the request in hand's last words: those of its follow-ups, such as "commit that
// for now", and of the agent's closing messages.
func saysSomethingIsLeft(s *session.State) bool {
	request := s.Request()
	for i := range slices.Backward(s.Messages) {
		m := &s.Messages[i]
		if len(request) > 0 && m == request[0] {
			break
		}
		if (m.Closing || m.Order == s.Turn.Spoke || m.IsPrompt()) && tellsOfMore(m.Sentences) {
			return true
		}
	}
	return false
}

// tellsOfMore first searches all the sentences at once, since every save asks.
func tellsOfMore(sentences []session.Sentence) bool {
	var all strings.Builder
	for i := range sentences {
		all.WriteString(sentences[i].Text + "\n")
	}
	has := func(text, words string) bool { return prose.ContainsAny(text, strings.SplitSeq(words, "|")) }
	if !has(all.String(), leftWords) {
		return false
	}
	return !has(all.String(), idleWords) || slices.ContainsFunc(sentences, func(s session.Sentence) bool {
		return has(s.Text, leftWords) && !has(s.Text, idleWords)
	})
}
