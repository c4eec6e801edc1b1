package search

import (
	"math"
	"slices"
	"strings"

	"ckpt/internal/shell/shellrun"
)

// passagesAhead is how many after a candidate may fill its window, and passagesToSought how far on the error or the command may be that a query asks for.
const passagesAhead, passagesToSought = 9, 12

// surroundings is what a window on a passage can show.
type surroundings struct {
	anchor    *reading
	sentences []*sentence
	// sought is the start of the next error or command, if the query asks for one. People name what they were
	// doing, and seldom a word of the error or command itself.
	sought []*sentence
}

// around returns the surroundings of a passage. They have no anchor if it is gone.
func (f *finder) around(id int64) (s surroundings, err error) {
	passages, err := f.neighbours(id)
	ahead := 0
	for _, p := range passages {
		if s.sought == nil && p.id >= id && f.seeks(p) {
			s.sought = opening(f.reading(p), soughtLength)
		}
		if ahead >= room || p.id > id+passagesAhead {
			continue
		}
		r := f.reading(p)
		if p.id > id && !f.worthShowing(r, s.sentences[len(s.sentences)-1].of) {
			continue
		}
		most := math.MaxInt
		if p.id == id {
			s.anchor = r
		} else if p.Kind == Command {
			most = commandLength
		}
		for _, next := range withoutAnnouncements(opening(r, most), p.id == id) {
			if s.sentences = append(s.sentences, next); p.id > id {
				ahead += next.length
			}
		}
	}
	return s, err
}

// neighbours returns a passage, the one before if it needs that, and those after it in its exchange, with only the start of each command.
func (f *finder) neighbours(id int64) (near []passage, err error) {
	last := id + passagesAhead
	if f.intent.failure || f.intent.command {
		last = id + passagesToSought
	}
	all, err := f.passages(span{id - 1, last}, -1)
	at := slices.IndexFunc(all, func(p passage) bool { return p.id == id })
	if at < 0 {
		return nil, err
	}
	anchor := all[at]
	if at > 0 && !anchor.needs(all[0]) {
		all = all[1:]
	}
	var command passage
	for i, p := range all {
		if p.id > id && (p.ref != anchor.ref || p.Kind == Prompt && !p.continues) {
			break
		}
		p.goesOn = i+1 < len(all) && all[i+1].continues
		if i > 0 && all[i-1].Kind == Command {
			p.command = command.id
		}
		// A command that ran in the background is there twice, for its start and its end.
		more := p.Kind == Command && command.id != 0 && (p.continues || p.Text == command.Text)
		if p.Kind == Command && !more {
			command = p
		}
		if !more || p.id <= id {
			near = append(near, p)
		}
	}
	return near, nil
}

// needs reports whether a passage is to be read with the one before it, as a reply and an output are.
func (p passage) needs(before passage) bool {
	return p.continues || p.Kind == Output && !before.continues || p.Kind == Prose && before.Kind.Speaker() == "user"
}

// Beside the passage that was found, a command shows only its start: the rest is mostly a script or a commit message.
const commandLength, soughtLength = 160, 260

// opening returns a passage's first sentence, and those after it that fit a length.
func opening(r *reading, length int) (first []*sentence) {
	for i := range r.sentences {
		if length -= r.sentences[i].length; length < 0 && i > 0 {
			break
		}
		first = append(first, &r.sentences[i])
	}
	return first
}

// withoutAnnouncements drops the sentences with which the agent ends a message by saying what it will do next, unless they match.
func withoutAnnouncements(run []*sentence, keepOne bool) []*sentence {
	for len(run) > 1 || len(run) == 1 && !keepOne {
		last := run[len(run)-1]
		if last.of.Kind != Prose || last.of.goesOn || last.terms != 0 || !announces(last.text()) {
			break
		}
		run = run[:len(run)-1]
	}
	return run
}

func announces(sentence string) bool {
	return slices.ContainsFunc([]string{"Let me ", "Now let me ", "Now let's ", "Let's ", "Now I'll ", "I'll ", "I’ll ", "Next I’m ", "Now I need to "},
		func(start string) bool { return strings.HasPrefix(sentence, start) })
}

// seeks reports whether a passage is of the sort that the query asks for.
func (f *finder) seeks(p passage) bool {
	if f.intent.failure {
		return p.Kind == Output && !p.continues && tellsOfFailure(strings.ToLower(p.Text))
	}
	return f.intent.command && p.Kind == Command && !p.continues && !p.goesOn && !shellrun.OnlyShows(p.Text)
}

// tellsOfFailure tells a lowered output that has errors from one that only has a result.
func tellsOfFailure(output string) bool {
	return !strings.HasPrefix(output, "[") && !hasAny(output, " passed", " passing", " changed, ", " -> ", "ok  ") || hasAny(output, "error:", "fail:", "failed:", "failed ", "fatal", "exception")
}

// worthShowing leaves out the steps between two messages, unless they match or are what the query asks for.
func (f *finder) worthShowing(r, lastShown *reading) bool {
	switch {
	case r.follows(lastShown), f.seeks(r.passage), r.Kind == Edit && f.intent.file, r.comesFrom(lastShown.passage):
		return true
	case r.Kind == Command || r.Kind == Output || r.Kind == Edit:
		return f.weigh(r.terms) > 0.2
	}
	return true
}

// fill returns the sentences of a window on some of them. It makes room at its end for what is sought.
func (s surroundings) fill(from, to int) []*sentence {
	filled := fill(s.sentences, from, to, s.anchor, room)
	if len(s.sought) == 0 || slices.Contains(filled, s.sought[0]) || s.sought[0].of == s.anchor {
		return filled
	}
	left := room - len(cut) - len(laterOutput)
	for _, next := range s.sought {
		left -= next.length
	}
	if lengthOf(s.sentences[from:to], s.anchor) > left {
		return filled
	}
	if filled = fill(s.sentences, from, to, s.anchor, left); slices.Contains(filled, s.sought[0]) {
		filled = filled[:slices.Index(filled, s.sought[0])]
	}
	return slices.Concat(filled, s.sought)
}
