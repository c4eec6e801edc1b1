package policy

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
)

// continuePhrases ask for earlier work.
const continuePhrases = "continue|carry on|go on|keep going|left off|where we were|where were we|pick up|back up and|take over|taking over|" +
	"resume|next step|finish|wrap up|last session|previous session|weiter|weitermachen|continúa|continuar|sigue|continuer|reprends|continua|" +
	"продолжай|продолжи|продолжим|続き|続けて|继续|繼續|계속"

// anyWorkWords can be said of any piece of work, and so name none: they ask how it stands, tell why it
// stopped, or ask for a step that all work has. anyWorkRuns are the same in scripts without spaces.
const (
	anyWorkWords = " continue carry go keep going left off pick back take taking over resume next step steps phase part plan finish finished " +
		"complete wrap rest remaining remains last previous earlier before yesterday today started stopped doing done get got far line " +
		"work working task job session status progress state recap summary summarize summarise remind " +
		"please sorry thanks hi hello hey good morning lunch lets im whats youre weve crashed crash died laptop terminal " +
		"claude codex gemini hit usage limit context did has have been were was they them where what so up over now " +
		"run rerun again test tests failing failure failures pass passing green fix review changes commit push open pull request pr " +
		"weiter weitermachen bitte mach da wo wir aufgehört haben gestern arbeit " +
		"continúa continuar sigue por favor donde lo quedamos dejamos ayer trabajo " +
		"continuer reprends où nous en étions arrêtés hier travail continua onde paramos ontem dove eravamo rimasti ieri " +
		"продолжай продолжи продолжим пожалуйста работу с того места где мы остановились вчера 계속 계속해 계속해줘 어제 하던 작업 "
	anyWorkRuns = "続 昨日 前回 作業 願 继续 繼續 昨天 上次 之前 工作 任务 请 的 吧"
)

type termSet map[uint16]bool

func (set termSet) add(terms rank.Terms) {
	for i := range terms.Len() {
		set[terms.At(i)] = true
	}
}

// termsIn uses features as scratch space.
func termsIn(text string, features *rank.Features) rank.Terms {
	features.Set(rank.Text{Sentence: prose.Sentence{Text: text}})
	return rank.Model("").Read(features).Terms
}

// TermsOfTitles returns the words that name some work, as short hashes.
func TermsOfTitles(work []checkpoint.Meta) []uint16 {
	terms := termSet{}
	var features rank.Features
	for _, m := range work {
		terms.add(termsIn(withoutAnyWork(m.Title()), &features))
	}
	return slices.Sorted(maps.Keys(terms))
}

// asking is what a prompt says of the work that it wants. It leaves out rules, which say how to work and not on what.
type asking struct {
	// all holds its terms, and own those that name a subject. In a long prompt they are the same.
	all, own termSet
	// goOn says that it opens by asking for earlier work, and onlyThat that a whole sentence does nothing else.
	goOn, onlyThat bool
}

func askingOf(m *session.Message) asking {
	const shortPrompt, opening = 24, 3
	a := asking{all: termSet{}, own: termSet{}}
	said := slices.DeleteFunc(slices.Clone(m.Sentences), func(s session.Sentence) bool { return s.Rule })
	for i := range said {
		a.all.add(said[i].Terms)
	}
	long := len(a.all) > shortPrompt
	if long {
		a.own, said = a.all, said[:min(len(said), opening)]
	}
	var features rank.Features
	for i, s := range said {
		own := termsIn(withoutAnyWork(s.Text), &features)
		if !long {
			a.own.add(own)
		}
		if i < opening && !s.Pasted && asksToGoOn(s.Text, own) {
			a.goOn, a.onlyThat = true, a.onlyThat || own.Len() == 0
		}
	}
	return a
}

// asksToGoOn wants the phrase among the first words of a sentence that has a subject of its own:
// "make the importer continue after errors" asks for something new.
func asksToGoOn(sentence string, own rank.Terms) bool {
	const mostTerms, firstWords = 5, 3
	if words := strings.Fields(sentence); own.Len() > 0 {
		sentence = strings.Join(words[:min(len(words), firstWords)], " ")
	}
	return own.Len() <= mostTerms && prose.ContainsAny(sentence, continuePhrases)
}

func withoutAnyWork(sentence string) string {
	for run := range strings.FieldsSeq(anyWorkRuns) {
		sentence = strings.ReplaceAll(sentence, run, " ")
	}
	// Hiragana is mostly grammar.
	words := strings.FieldsFunc(sentence, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Hiragana, r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		bare := strings.Map(func(r rune) rune {
			if !prose.InRun(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, word)
		return strings.Contains(anyWorkWords, " "+bare+" ")
	}), " ")
}

// isNamedIn reports whether a prompt has a name from code, such as test_dates or TestBurst, that is in one of the work's failures.
func (w *subject) isNamedIn(m *session.Message) bool {
	const shortest = 6
	names := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !prose.InRun(r) })
	}
	failing := names(w.failing)
	isFailing := func(name string) bool {
		if len(name) < shortest || !slices.Contains(failing, name) {
			return false
		}
		hasCapital := strings.ToLower(name[1:]) != name[1:]
		return strings.Contains(name, "_") || hasCapital && strings.Contains(strings.ToLower(name), "test")
	}
	return slices.ContainsFunc(m.Sentences, func(s session.Sentence) bool { return slices.ContainsFunc(names(s.Text), isFailing) })
}
