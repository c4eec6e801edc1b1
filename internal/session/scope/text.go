package scope

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ckpt/internal/session/prose"
)

// text is a sentence in the form that cues are matched in: lower case, with one space around each word and
// a comma for each mark that ends a clause. Apostrophes are dropped, as many leave them out.
type text string

// normalise reads a sentence. Quoted words are someone else's, so they get a mark that keeps them from
// being a cue, though they still say what a rule is about.
func normalise(sentence string) text {
	out := make([]byte, 1, len(sentence)+16)
	out[0] = ' '
	part := func() {
		if out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	closer, alone := rune(0), false
	for at, r := range sentence {
		_, size := utf8.DecodeRuneInString(sentence[at:])
		rest := sentence[at+size:]
		switch {
		case r == '\'' || r == '’':
		case prose.InRun(r) || unicode.IsMark(r):
			if prose.RunsAlone(r) != alone {
				part()
			}
			if alone = prose.RunsAlone(r); closer != 0 && (alone || out[len(out)-1] == ' ') {
				out = append(out, quoteMark)
			}
			out = utf8.AppendRune(out, unicode.ToLower(r))
		case r == closer:
			closer = 0
			part()
		case closer == 0 && closerOf(r) != 0 && strings.ContainsRune(rest, closerOf(r)):
			closer = closerOf(r)
			part()
		case closer == 0 && endsClause(r, out[len(out)-1] == ' ', rest):
			part()
			out = append(out, ", "...)
		default:
			part()
		}
	}
	part()
	return text(out)
}

const quoteMark = '_'

func closerOf(r rune) rune {
	switch r {
	case '"', '`':
		return r
	case '“':
		return '”'
	case '„':
		return '“'
	case '«':
		return '»'
	case '「':
		return '」'
	}
	return 0
}

func endsClause(r rune, afterSpace bool, rest string) bool {
	if strings.ContainsRune(",;:.!-", r) { // Inside a name, as in "api.gen", these end nothing.
		return (rest == "" || rest[0] == ' ') && (r != '-' || afterSpace)
	}
	return strings.ContainsRune("()—–，、；：。！（）", r)
}

// cues is a list of phrases, one to a line. A phrase is a row of slots with spaces between them. A slot lists
// its choices with "/" between them, and may be left out if it ends in "?". In a choice, "+" is a space,
// a last "*" is any ending, and "*" alone any word. A first slot "^" is the start of a clause. Choices in a script without
// spaces match inside a word.
type cues string

// find returns where the first of the phrases that occurs starts and ends, or -1.
func (t text) find(list cues) (from, to int) {
	plain := !strings.ContainsFunc(string(t), func(r rune) bool { return r >= firstOtherScript })
	for phrase := range strings.SplitSeq(string(list), "\n") {
		phrase, opens := strings.CutPrefix(phrase, "^ ")
		if r, _ := utf8.DecodeRuneInString(phrase); phrase == "" || plain && r >= firstOtherScript {
			continue
		}
		first, _, _ := strings.Cut(phrase, " ")
		for choice := range strings.SplitSeq(first, "/") {
			word, _, _ := strings.Cut(strings.TrimSuffix(choice, "*"), "+")
			for from = 0; ; from++ {
				i := strings.Index(string(t[from:]), word)
				if i < 0 {
					break
				}
				from += i
				if t[from-1] == quoteMark || t[from-1] != ' ' && !unspaced(word) || opens && !t.opensAt(from) {
					continue
				}
				if to = t.match(from, phrase); to >= 0 {
					return from, to
				}
			}
		}
	}
	return -1, -1
}

// firstOtherScript is past the Latin letters.
const firstOtherScript = 0x370

func unspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return prose.RunsAlone(r)
}

// opensAt reports whether nothing but words such as "please" precede a place in its clause.
func (t text) opensAt(at int) bool {
	before := string(t[:at])
	for word := range strings.FieldsSeq(before[strings.LastIndexByte(before, ',')+1:]) {
		if !strings.Contains(openers, " "+word+" ") {
			return false
		}
	}
	return true
}

// match returns the end of a phrase that starts at a place, or -1.
func (t text) match(at int, phrase string) int {
	if phrase == "" {
		return at
	}
	slot, rest, _ := strings.Cut(phrase, " ")
	slot, optional := strings.CutSuffix(slot, "?")
	for choice := range strings.SplitSeq(slot, "/") {
		choice, open := strings.CutSuffix(choice, "*")
		after, found := strings.CutPrefix(string(t[at:]), strings.ReplaceAll(choice, "+", " "))
		if found && open {
			after = after[max(strings.IndexByte(after, ' '), 0):]
		}
		if after, ended := strings.CutPrefix(after, " "); found && (ended || unspaced(choice)) {
			if end := t.match(len(t)-len(after), rest); end >= 0 {
				return end
			}
		}
	}
	if optional {
		return t.match(at, rest)
	}
	return -1
}

func (t text) has(list cues) bool {
	from, _ := t.find(list)
	return from >= 0
}

// without puts a gap in the place of every phrase of some lists.
func (t text) without(gap text, lists ...cues) text {
	for _, list := range lists {
		for from, to := t.find(list); from >= 0; from, to = t.find(list) {
			t = text(strings.TrimSuffix(string(t[:from]), " ")) + gap + t[to:]
		}
	}
	return t
}

func (t text) clauses() (clauses []text) {
	for clause := range strings.SplitSeq(string(t), ",") {
		if clause != " " {
			clauses = append(clauses, text(clause))
		}
	}
	return clauses
}

// words are the stems that say what a text is about.
type words []string

// editWord stands for all the verbs of changing a file.
const editWord = "edit"

func (t text) words() (found words) {
	t = text(strings.ReplaceAll(string(t), string(quoteMark), ""))
	if t.has(editing) {
		found = words{editWord}
	}
	for word := range strings.FieldsSeq(string(t.without(" ", repository, user, editing, lasting, unspacedFillers))) {
		if word == "," || strings.Contains(fillers, " "+word+" ") || strings.Contains(openers, " "+word+" ") {
			continue
		}
		for _, stem := range stems(word) {
			if !slices.Contains(found, stem) {
				found = append(found, stem)
			}
		}
	}
	return found
}

// stems returns what the forms of a word share. Chinese and Japanese give their pairs of characters,
// but for hiragana, which is mostly grammar.
func stems(word string) (found []string) {
	const letters, syllables = 5, 2
	runes := []rune(word)
	switch {
	case unicode.Is(unicode.Hangul, runes[0]):
		if len(runes) >= syllables {
			found = append(found, string(runes[:syllables]))
		}
	case unspaced(word):
		for i := 1; i < len(runes); i++ {
			if !unicode.Is(unicode.Hiragana, runes[i-1]) && !unicode.Is(unicode.Hiragana, runes[i]) {
				found = append(found, string(runes[i-1:i+1]))
			}
		}
	default:
		for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
			if stem, cut := strings.CutSuffix(word, ending); cut && len(stem) >= 3 {
				runes = []rune(stem)
				break
			}
		}
		runes = slices.Compact(runes) // As in "running".
		found = append(found, string(runes[:min(len(runes), letters)]))
	}
	return found
}

func (w words) shared(other words) (count int) {
	for _, word := range w {
		if slices.Contains(other, word) {
			count++
		}
	}
	return count
}

// within reports whether there are words, and all of them are among others.
func (w words) within(other words) bool { return len(w) > 0 && w.shared(other) == len(w) }

// things leaves out the verb of changing, which a permission and a ban need not both have.
func (w words) things() words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return word == editWord })
}
