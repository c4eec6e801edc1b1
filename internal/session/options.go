package session

import (
	"slices"
	"strings"

	"ckpt/internal/prose"
)

const (
	maxOptions     = 8
	maxOptionBytes = 240
)

// The labels of the options that are in no list.
const (
	// proposed labels what an "ok" would accept.
	proposed = ""
	// asked labels the question that a message ends with.
	asked = "?"
)

// option is something that the agent's latest message offered: a labelled choice, a proposal or a question.
type option struct{ label, text string }

func (o *option) code(c *codec) { text(c, &o.label, &o.text) }

func newOption(label, text string) option {
	return option{label, strings.Clone(prose.Shorten(text, maxOptionBytes))}
}

// optionsIn finds all in a message that a short reply may refer to.
func optionsIn(sentences []prose.Sentence) []option {
	options := lastList(sentences)
	if proposal, recommended := lastProposal(sentences); proposal != "" {
		// "I recommend option 2" needs that option's words, unless it is long enough to have its own.
		i := slices.IndexFunc(options, func(o option) bool { return recommended && o.label == prose.NamedOption(proposal) })
		if i >= 0 && len(proposal) < 2*len(options[i].text) {
			proposal += " (" + options[i].text + ")"
		}
		options = append(options, newOption(proposed, proposal))
	}
	if question := closingQuestion(sentences); question != "" {
		options = append(options, newOption(asked, question))
	}
	return options
}

// lastList returns the items of the last list with numbers or letters.
func lastList(sentences []prose.Sentence) (options []option) {
	for i := range sentences {
		label := strings.ToLower(sentences[i].Label)
		if label == "1" || label == "a" {
			options = options[:0]
		}
		if label != "" && len(options) < maxOptions {
			options = append(options, newOption(label, sentences[i].Text))
		}
	}
	return options
}

// lastProposal returns the last recommendation or offer, and whether it is a recommendation.
// A closing "Shall I go ahead?" says less than the recommendation before it.
func lastProposal(sentences []prose.Sentence) (proposal string, recommended bool) {
	const suggests = prose.Proposes | prose.Offers | prose.Chooses | prose.Intends | prose.Question
	const nearSentences, leastTerms = 3, 3
	at := 0
	for i := range sentences {
		s := &sentences[i]
		if !s.Cues.Any(suggests) || s.Cues.Any(prose.Heading|prose.Looks|prose.Bullet) || s.Size == 0 {
			continue
		}
		recommends, anotherOffer := s.Cues.Any(prose.Proposes), s.Cues.Any(prose.Offers) && i > at+nearSentences
		if recommends || (!recommended || anotherOffer) && (proposal == "" || s.Size >= leastTerms) {
			proposal, recommended, at = s.Text, recommends, i
		}
	}
	return proposal, recommended
}

// closingQuestion returns the last question among a message's last two sentences, or "".
func closingQuestion(sentences []prose.Sentence) string {
	for i := len(sentences) - 1; i >= max(len(sentences)-2, 0); i-- {
		if s := &sentences[i]; s.Cues.Any(prose.Question) && s.Size >= prose.SubjectTerms {
			return s.Text
		}
	}
	return ""
}
