package search

import (
	"cmp"
	"slices"
	"strings"
)

// windows reads the best candidates and shares their sentences out among windows, the likeliest to answer first.
func (f *finder) windows(candidates []candidate) ([]window, error) {
	stretches, err := f.stretches(candidates)
	var windows []window
	for _, stretch := range stretches {
		f.score(stretch)
		for exchange := range runs(stretch, func(s *sentence) int64 { return s.of.id >> exchangeShift }) {
			for w := f.takeWindow(exchange); w.anchor != nil; w = f.takeWindow(exchange) {
				windows = append(windows, w)
			}
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Or(cmp.Compare(b.odds, a.odds), b.anchor.At.Compare(a.anchor.At)) })
	return windows, err
}

// takeWindow starts at the likeliest match that no window has, and adds the sentences with the most odds for their length until none fits.
// The window has no anchor if no match is left.
func (f *finder) takeWindow(all []*sentence) (w window) {
	next := -1
	for i, s := range all {
		if !s.taken && s.terms != 0 && (next < 0 || s.odds > all[next].odds) {
			next = i
		}
	}
	if next < 0 {
		return w
	}
	d := draft{all: all, shown: make([]bool, len(all)), messages: map[*message]bool{}, room: SnippetLength}
	w.anchor, w.repeats = all[next].of, all[next].of.repeats
	d.add(next)
	// People name what they were doing, and seldom a word of the error itself.
	if ahead := slices.IndexFunc(all[next:], (*sentence).startsErrors); f.intent.failure && ahead > 0 && !all[next+ahead].taken {
		d.add(next + ahead)
	}
	for next = d.best(); next >= 0; next = d.best() {
		d.add(next)
	}
	for i, s := range all {
		if d.shown[i] {
			w.sentences, w.terms = append(w.sentences, s), w.terms|s.terms
		}
	}
	w.odds = d.odds
	return w
}

// draft is a window in the making.
type draft struct {
	all      []*sentence
	shown    []bool
	messages map[*message]bool
	room     int
	odds     float64
}

func (d *draft) add(i int) {
	s := d.all[i]
	d.room, d.odds = d.room-s.cost(d.messages[s.of.message], d.joins(i)), d.odds+s.odds
	d.shown[i], d.messages[s.of.message], s.taken = true, true, true
}

// best returns the sentence to add next, or -1.
func (d *draft) best() int {
	// A gap is hard to read, so it costs more than its marks, and only a likely sentence is worth one.
	const perSentence, perGap, likely = 15, 60, 0.03
	best, most := -1, 0.0
	for i, s := range d.all {
		if s.taken || s.length > d.room || s.odds <= most*float64(s.length+perSentence) {
			continue
		}
		joins := d.joins(i)
		cost := s.cost(d.messages[s.of.message], joins)
		worth := s.odds / (float64(cost+perSentence) + perGap*yes(!joins))
		if cost <= d.room && worth > most && (s.odds >= likely*d.odds || d.belongs(s, joins)) {
			best, most = i, worth
		}
	}
	return best
}

// joins reports whether a sentence stands beside one of its message that is shown.
func (d *draft) joins(i int) bool {
	return i > 0 && d.shown[i-1] && d.all[i].follows(d.all[i-1]) || i+1 < len(d.all) && d.shown[i+1] && d.all[i+1].follows(d.all[i])
}

// belongs reports whether a sentence may fill the room that is left: it goes on with a message, starts what
// someone said, or is the start of a shown command's output or of a shown output's command.
func (d *draft) belongs(s *sentence, joins bool) bool {
	m := s.of.message
	switch {
	case s.terms == 0 && s.announces() && s.endsMessage():
		return false
	case joins || s.offset > 0:
		return joins
	case s.of.Kind == Output:
		return d.messages[m.before] && m.before.first.Kind == Command
	case s.of.Kind == Command:
		return d.messages[m.next] && m.next.first.Kind == Output
	}
	return s.of.Kind != Edit
}

// startsErrors reports whether a sentence is the first of an output that has errors, and not only a result.
func (s *sentence) startsErrors() bool {
	if s.of.Kind != Output || s.offset > 0 {
		return false
	}
	output := strings.ToLower(s.of.Text)
	return !strings.HasPrefix(output, "[") && !hasAny(output, " passed", " passing", " changed, ", " -> ", "ok  ") || hasAny(output, "error:", "fail:", "failed:", "failed ", "fatal", "exception")
}
