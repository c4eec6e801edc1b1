package phrase

import "strings"

// negation says whether a word denies what follows it, or says that there is none.
type negation struct{ none bool }

var negations = Table[negation]{Entries: []Entry[negation]{
	{
		negation{none: true}, "none, nothing, no hay, nao ha, nil, zero, ninguno, ninguna, ningun, nada, nenhum, nenhuma, aucun, aucune, rien, keine, nichts",
		"нет, отсутствуют, ничего, 暂无, 没有, =无, =無, なし, 無し, ありません, 없음, 없습니다",
	},
	{negation{}, "no, not, without, isn't, aren't, wasn't, hasn't, sin, sem, nao, pas, nicht", "не, без, 未, 无, 尚未"},
}}

// hedges are the words that may stand around "none" without adding to it.
var hedges = Table[struct{}]{Entries: []Entry[struct{}]{{
	Latin: "yet, so far, currently, at present, at this time, at the moment, right now, for now, now, known, identified, found, remaining, " +
		"reported, open, active, current, critical, major, outstanding, there are, there is, actualmente, por ahora, por el momento, de momento, atualmente, por enquanto, " +
		"no momento, pour l'instant, actuellement, derzeit, aktuell, bisher",
	Other: "пока, сейчас, на данный момент, 目前, 当前, 现在, 現在, 特に, 現時点では, 今のところ, 현재",
}}}

// Denies reports whether the words around a phrase turn it round, as in "No blockers" and "Blockers: none".
func Denies[T any](m Match[T]) bool {
	_, before := negations.In(m.Before)
	after, found := negations.In(m.After)
	return before || found && after.Meaning.none
}

// SaysNone reports whether a text only fills an empty list, as "None so far" and "N/A" do.
func SaysNone(text string) bool {
	const longestBytes, mostSpaces = 60, 6
	if len(text) > longestBytes || strings.Count(text, " ") > mostSpaces {
		return false
	}
	words := hedges.Strip(Of(text))
	n, _ := negations.Is(words)
	return n.none || words == "no" || words == "n a" || words == "tbd" || words == "empty" || strings.Trim(text, "-–—_*()[].。 ") == ""
}
