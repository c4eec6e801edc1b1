package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A window's score is a sum of log-odds that it holds the answer. The numbers are rounded from a
// regression on questions about real sessions; tools/searches measures a change to them.

func (f *finder) score(w window, c candidate) float64 {
	return f.scoreMatches(w) + f.scoreContext(c) + scoreKind(w.anchor) + f.scoreWording(w)
}

// scoreMatches asks how much of the query the window has, and how close together.
func (f *finder) scoreMatches(w window) float64 {
	var shown termSet
	var all float64
	for _, s := range w.sentences {
		shown, all = shown|s.terms, all+f.weigh(s.terms)
	}
	spread := 0
	for _, s := range w.core {
		spread += s.length
	}
	return 3.2*f.weigh(shown) + 0.5*f.weigh(w.anchor.terms) + 1.7*w.densest + 0.9*f.weigh(w.again) + 0.3*f.weigh(w.phrases) +
		1.2*math.Log1p(all) - 0.4*float64(spread)/room
}

// scoreContext asks the same of the conversation around it.
func (f *finder) scoreContext(c candidate) float64 {
	return 3*c.nearby + 0.5*c.exchange + 0.5*c.topic + 0.4*f.weigh(c.request)
}

// scoreKind favours the start of a message, and what someone chose to keep. A long passage has more by chance.
func scoreKind(r *reading) float64 {
	score := -0.17 * math.Log(float64(utf8.RuneCountInString(r.Text)+20))
	if r.continues && r.ref == "" {
		score--
	}
	switch {
	case r.Kind == Note:
		score += 3 // It has no conversation around it to add to its score.
	case r.Kind == Prompt && !r.continues:
		score++
	case r.Kind == Checkpoint:
		score += 0.5
	case r.Kind == Output && tellsOfFailure(strings.ToLower(r.Text)):
		score += 0.2
	case r.Kind == Output:
		score -= 0.4 // What git says of a commit only repeats its message.
	case r.Kind == Command && (r.continues || r.goesOn):
		score -= 1.2
	case r.Kind == Command, r.Kind == Edit, r.Kind == Summary:
		score -= 0.4
	}
	return score
}

// scoreWording asks whether the window has the sort of answer that the query asks for.
func (f *finder) scoreWording(w window) (score float64) {
	var whole, matching strings.Builder
	for _, s := range w.sentences {
		text := " " + strings.ToLower(s.text())
		if whole.WriteString(text); s.terms != 0 {
			matching.WriteString(text)
		}
	}
	text, matches, anchor, wants := whole.String(), matching.String(), w.anchor, f.intent
	shows := func(k Kind) bool {
		return slices.ContainsFunc(w.sentences, func(s *sentence) bool { return s.of.Kind == k })
	}
	add := func(points float64, holds bool) {
		if holds {
			score += points
		}
	}
	explains := hasAny(text, "because", " cause", " since ", " reason", " why", " so the ", " so it ", " the issue", " the problem", " the fix", "fix:", "found it", " due to",
		"porque", "causa", "原因", "理由", "ので", "ため", "因為", "因为", "根因", "때문", "원인")
	byUser := anchor.Kind.Speaker() == "user" && !anchor.continues
	add(-0.5, hasAny(matches, "let me ", "i'll ", "i’ll ", "i’m ")) // The agent only says what it is about to do.
	add(0.3, explains && anchor.Kind == Prose)
	add(0.8, wants.reason && explains)
	add(0.8, wants.reason && anchor.Kind == Prose)
	add(0.8, wants.command && anchor.Kind == Command && !anchor.continues)
	add(0.2, wants.command && shows(Command))
	add(0.8, wants.failure && shows(Output))
	add(1.3, wants.failure && hasAny(text, "error:", "error[", "error ", "exception", "fatal:", "fail:", "failed:"))
	add(0.5, wants.failure && !wants.reason && slices.ContainsFunc(w.sentences, func(s *sentence) bool { return f.seeks(s.of.passage) }))
	add(0.6, wants.file && strings.Contains(matches, "/"))
	add(0.6, wants.number && strings.ContainsAny(matches, "0123456789"))
	add(1.2, wants.user && byUser)
	add(1.1, wants.user && byUser && !anchor.goesOn)
	return score
}
