package outline

import (
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
)

// The values of an item's Field that a heading or prefix gives.
const (
	FieldRules    = "rules"
	FieldPinned   = "pinned"
	FieldCritical = "critical_context"
	FieldDeadEnds = "dead_ends"
)

// label is what a heading or a prefix says about the text under it.
type label struct {
	section checkpoint.Section
	field   string
	// lead goes before each text that would mean the opposite without its label.
	lead string
	role role
	// extra is the number of its words that say more than the section does, as in "Blocked on review".
	extra int
}

// role tells apart the labels of one section that are read differently.
type role uint8

const (
	// A problem may have been solved. A knownProblem stays, though there may be a way round it, and a blocker is open.
	problem role = iota + 1
	knownProblem
	blocker
	// handoffTitle, as in "What's next", may name the whole file.
	handoffTitle
	// background, as in "Context", may be part of any section.
	background
	// denial turns another label round, and so ends its section.
	denial
	// guide, as in "Troubleshooting", lists problems that may never arise.
	guide
)

// yields reports whether the label only names a part of the section in which it stands, as "Goals" does under "Next steps".
func (l label) yields() bool {
	return l.role == problem || l.role == background || l.section == checkpoint.Goal
}

// The longest labels, in words.
const headingWords, prefixWords = 6, 3

// readLabel looks a heading or prefix up. Anything long is a sentence that merely holds a keyword.
func readLabel(text string, mostWords int) (label, bool) {
	const longest = 160
	text, _, _ = strings.Cut(strings.Replace(text, "（", "(", 1), "(")
	if len(text) > longest {
		return label{}, false
	}
	words := phrase.Of(text)
	m, found := vocabulary.In(words)
	if !found {
		return label{}, false
	}
	l := m.Meaning
	denied := (tellsOfWork(l.section) || l.field == FieldDeadEnds) && phrase.Denies(m)
	if denied {
		mostWords++
	}
	switch {
	case phrase.Length(words) > mostWords:
		return label{}, false
	case denied && l.section == checkpoint.Done:
		l = label{section: checkpoint.Next} // "Not implemented".
	case denied:
		l = label{role: denial} // "No blockers".
	}
	l.extra = phrase.Length(fillers.Strip(vocabulary.Strip(m.Before + " " + m.After)))
	return l, true
}

// cutPrefix splits "Decision: text", also with a dash or a full-width colon, or as "TODO text" or "【決定】text".
func cutPrefix(text string) (prefix, rest string, found bool) {
	if inside, opens := strings.CutPrefix(text, "【"); opens {
		if prefix, rest, found = strings.Cut(inside, "】"); found {
			return prefix, strings.TrimLeft(rest, ":： \u3000"), true
		}
	}
	end, width := len(text), 0
	for _, separator := range [...]string{": ", "：", ":_ ", ":__ ", ":* ", " — ", " – ", " - "} {
		if i := strings.Index(text[:end], separator); i >= 0 {
			end, width = i, len(separator)
		}
	}
	if word, after, _ := strings.Cut(text, " "); word == "TODO" || word == "FIXME" {
		return word, strings.TrimLeft(after, ":-–— "), true
	}
	if width == 0 {
		prefix, found = strings.CutSuffix(text, ":")
		return prefix, "", found
	}
	return text[:end], strings.TrimSpace(text[end+width:]), true
}

// cutLabel takes a known prefix off a text. One that says more than the section does is part of the statement and stays.
func cutLabel(text string) (l label, rest string, found bool) {
	prefix, rest, found := cutPrefix(text)
	if !found || strings.Contains(prefix, "`") || strings.HasPrefix(text, "[") && strings.Contains(text, "](") {
		return label{}, text, false
	}
	mostWords := prefixWords
	if rest == "" {
		mostWords++ // "What is still missing:" leads into a list.
	}
	if l, found = readLabel(prefix, mostWords); !found || l.section == "" && l.extra == 0 && rest != "" {
		return label{}, text, false
	}
	if l.section == checkpoint.Goal && strings.ContainsAny(prefix, "0123456789") || l.role == problem && strings.Contains(prefix, "#") {
		return label{}, text, false // "Task 4" and "Issue #12" name a piece of work.
	}
	if rest != "" && (l.extra > 0 || strings.Contains(prefix, "#")) {
		l.lead = ""
		return l, text, true
	}
	return l, rest, true
}

// prefixOf returns the phrase before a text's colon, or "".
func prefixOf(text string) (words, rest string) {
	const longest = 60
	if prefix, rest, found := cutPrefix(text); found && len(prefix) <= longest {
		return phrase.Of(prefix), rest
	}
	return "", text
}

// holdsSolution reports whether a problem goes on with "Solution: ..." on the same line.
func holdsSolution(text string) bool {
	for {
		end := strings.IndexAny(text, ":：")
		if end < 0 {
			return false
		}
		last := text[strings.LastIndexFunc(text[:end], func(r rune) bool { return !unicode.IsLetter(r) })+1 : end]
		if last = strings.ToValidUTF8(last, ""); last != "" && !unicode.IsLower([]rune(last)[0]) {
			if kind, _ := explanations.Is(phrase.Of(last)); kind == solution {
				return true
			}
		}
		text = strings.TrimLeft(text[end:], ":：")
	}
}

// isMetadata reports whether a line is about the file itself, such as "Updated: 2026-03-02".
func isMetadata(text string) bool {
	words, rest := prefixOf(text)
	return strings.Count(rest, " ") <= 3 && metadata.Has(words)
}

// isFigure recognises the value of "Completed: 2026-03-02", "Done: 4/9" and "Blockers: 0 open".
func isFigure(text string) bool {
	return strings.HasPrefix(text, "0 ") || text != "" && unicode.IsDigit(rune(text[0])) && !strings.ContainsFunc(text, unicode.IsLetter)
}

// deniesFailure reports whether a text begins by saying that nothing is wrong: "None, all green" or "No known issues."
func deniesFailure(text string) bool {
	const longest = 100
	if end := strings.IndexAny(strings.Replace(text, " - ", " — ", 1), ".,;:!(—–。，、（"); end >= 0 {
		text = text[:min(end, len(text))]
	}
	if text == "" || len(text) > longest {
		return false
	}
	words := phrase.Of(text)
	for m, found := vocabulary.In(words); found && m.Meaning.section == checkpoint.Failing; m, found = vocabulary.In(words) {
		words = strings.TrimSpace(m.Before + " " + m.After)
	}
	return words != "" && phrase.SaysNone(words)
}
