package policy

import (
	"slices"
	"strings"
	"unicode"

	"ckpt/internal/session"
	"ckpt/internal/session/prose"
)

const (
	// leftWords tell of work that is yet to be done, wherever they stand.
	leftWords = "next step|next steps|next up|up next|next i|not yet|todo|left to|is left|are left|wip|in progress|halfway|" +
		"unfinished|tomorrow|will follow|als nächstes|nächster schritt|nächste schritte|siguiente paso|prochaine étape|" +
		"próximo passo|prossimo passo|следующий шаг|осталось|次は|次に|下一步|接下来|还需|尚未|남은"
	// hintWords as often describe what was built. They count where a message gives its verdict: at its ends and in its headings.
	hintWords = "next|remain|remains|remaining|so far|pending|later|i will|ill|then i|first step|step 1|part 1|phase 1|started on|started with|have started|ive started|" +
		"nächster|nächste|noch|siguiente|falta|faltan|pendiente|todavía|ensuite|prochaine|reste|restent|" +
		"próximo|próxima|ainda|prossimo|manca|ancora|дальше|далее|следующий|остаётся|次の|残り|まだ|剩余|다음|아직"
	// lackWords make "still" tell of a need or of a part not reached. Without one, it says that something has not changed.
	lackWords = "need|needs|needed|must|have to|has to|to do|to be|to go|to come|missing|lack|lacks|open|left|outstanding|" +
		"not|no|dont|doesnt|isnt|arent|cant|cannot|fail|fails|failing|broken|flaky|red|wrong|bug|stub|" +
		"working on|running|wait|waiting|two|three|four|five|some|several|few|other|others|rest"
	// idleWords make a sentence an offer of more, or a report that all is well, whatever else it has.
	idleWords = "let me know|anything else|nothing else|nothing remains|nothing is left|nothing left|no remaining|" +
		"still pass|still passes|still passing|still green|still work|still works|still builds|still compiles|next to|" +
		"remain unchanged|remains unchanged"
)

// saysSomethingIsLeft looks at the request in hand's last words: those of its follow-ups, such as "commit that
// for now", and of the agent's closing messages. What was said before the last turn that changed files is outdated.
func saysSomethingIsLeft(s *session.State) bool {
	request := s.Request()
	for i := range slices.Backward(s.Messages) {
		m := &s.Messages[i]
		if len(request) > 0 && m == request[0] || !m.IsPrompt() && m.Closing && m.Edits < s.Progress.Edits {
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
	const lastSentences = 3
	has := prose.ContainsAny
	var all strings.Builder
	for i := range sentences {
		all.WriteString(sentences[i].Text + "\n")
	}
	if !has(all.String(), leftWords+"|still|"+hintWords) {
		return false
	}
	for i := range sentences {
		said, text := &sentences[i], withoutNames(sentences[i].Text)
		verdict := i == 0 || i >= len(sentences)-lastSentences || said.Form.Any(prose.Heading|prose.LeadIn)
		tells := has(text, leftWords) || verdict && (has(text, hintWords) || has(text, "still") && has(text, lackWords))
		if tells && !said.Form.Any(prose.Machine) && !has(text, idleWords) {
			return true
		}
	}
	return false
}

// withoutNames leaves out code, paths and names such as X-RateLimit-Remaining, whose parts are no words of the sentence.
func withoutNames(text string) string {
	var words []string
	for i, part := range strings.Split(text, "`") {
		if i%2 == 0 {
			words = append(words, strings.Fields(part)...)
		}
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return strings.ContainsAny(strings.TrimFunc(word, unicode.IsPunct), "-_/.=(") && !strings.ContainsFunc(word, prose.RunsAlone)
	}), " ")
}
