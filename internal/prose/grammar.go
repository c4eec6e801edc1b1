package prose

import (
	"strings"
)

// subjectHalves is the length of a short subject such as "I am" or "Commit messages".
const subjectHalves = 2 * wordHalves

// grammar reads English forms that no list of phrases could cover.
func (r *reader) grammar(w *word) Cues {
	if r.halves == wordHalves && !w.opens {
		if cue := r.opener(r.previous.text, w.text); cue != 0 {
			return cue
		}
	}
	switch w.text {
	case "that", "this", "it", "those", "them", "這", "这":
		return Points
	}
	const shortestVerb = 4
	if w.code || len(w.text) < shortestVerb {
		return 0
	}
	return r.tense(r.previous.text, w)
}

// opener reads the first two words of a sentence: "Is there", "Deploy the", "No emojis", "Now rename".
func (r *reader) opener(first, second string) Cues {
	const shortestName = len("tabs")
	switch {
	case asksWithoutMark(first, second):
		return Question
	case isArticle(second) && r.mayBeImperative(first):
		return Requests
	case strings.EqualFold(first, "do") && second != "not" && second != "NOT" && !isPlaceholder(second):
		return Chore
	case len(second) < shortestName || isPlaceholder(second) || strings.Contains(second, "'"):
		return 0
	case strings.EqualFold(first, "no"):
		return Forbids
	case first == "Now" && len(second) > shortestName:
		return Intends
	}
	return 0
}

// mayBeImperative reports whether a sentence's first word is a plain one, with no cue and no verb's ending.
func (r *reader) mayBeImperative(first string) bool {
	return r.Lead == 0 && r.Terms.Len() == 1 && !r.previous.code && !strings.HasSuffix(first, "s") && !strings.HasSuffix(first, "ing")
}

// tense reads a verb's ending: "Renamed", "I also renamed", "now renames", "I'm renaming".
func (r *reader) tense(before string, w *word) Cues {
	past := strings.HasSuffix(w.text, "ed") && !strings.HasSuffix(w.text, "eed")
	switch {
	case before == "now" && !w.opens && (past || strings.HasSuffix(w.text, "s")):
		return Finished
	case past && len(w.text) > len("used") && r.isOwnDeed(before, w.text):
		return Finished
	case strings.HasSuffix(w.text, "ing") && r.isOwnStep(before):
		return Intends
	}
	return 0
}

// isOwnDeed reports whether a past tense opens the sentence, or follows its "I" or "I also".
func (r *reader) isOwnDeed(before, verb string) bool {
	if r.halves == 0 {
		return verb != "Based" && verb != "Failed"
	}
	return before == "I" && r.halves <= wordHalves || before == "also" && r.halves <= subjectHalves
}

// isOwnStep reports whether an "-ing" follows "I'm", "I am" or "I'm also".
func (r *reader) isOwnStep(before string) bool {
	return before == "I'm" || before == "I’m" || before == "am" || before == "also" && r.halves == subjectHalves
}

// asksWithoutMark recognises a question by its first two words, since many leave out the mark.
func asksWithoutMark(first, second string) bool {
	switch strings.ToLower(first) {
	case "what", "why", "how", "where", "which", "who":
		switch second {
		case "is", "are", "was", "were", "do", "does", "did", "can", "should", "would", "will", "about", "long", "many", "much":
			return true
		}
	case "do": // "Do it" is an order.
		return isPlaceholder(second) && second != "it" && second != "this" && second != "that"
	case "is", "are", "does", "did", "isn't", "isnt", "should", "would", "will":
		return isPlaceholder(second)
	}
	return false
}

// isPlaceholder reports whether a word stands for a subject or a reply, and names nothing.
func isPlaceholder(text string) bool {
	switch text {
	case "i", "I", "we", "you", "it", "this", "that", "there", "they", "these", "those", "your", "everything", "nothing", "something",
		"problem", "worries", "thanks", "idea", "need", "rush", "luck", "wait", "longer": // These follow "no".
		return true
	}
	return false
}

// connects reports whether a word may stand between the start of a clause and its verb.
func connects(text string) bool {
	switch text {
	case "and", "And", "but", "But", "also", "Also", "then", "Then", "now", "Now", "just", "Just", "so", "So",
		"first", "First", "oh", "Oh", "ok", "Ok", "OK", "但", "也", "先":
		return true
	}
	return false
}

func isArticle(text string) bool {
	return text == "the" || text == "a" || text == "an" || text == "my" || text == "our"
}

// dropFalseImperative corrects the reading of "Commit messages must be short" once the modal shows
// that the clause opened with a noun.
func (r *reader) dropFalseImperative(w *word) {

	if (w.text == "must" || w.text == "should") && r.halves-r.clauseStart <= subjectHalves && !isPlaceholder(r.previous.text) {
		r.Cues &^= (Requests | Chore) &^ r.beforeClause
		r.Lead &= r.Cues
	}
}
