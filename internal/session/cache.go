package session

import (
	"math/bits"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

// cacheVersion must change whenever the saved fields, or the way in which they are folded, change.
const cacheVersion = "ckpt-state-14\n"

// MarshalBinary saves the state as a cache that only this version reads. From one turn to the next it
// mostly keeps its size and its first bytes, and SQLite then writes only the pages that differ.
func (s *State) MarshalBinary() ([]byte, error) {
	const usualEntry, otherBytes = 200, 4000 // Room that is never written costs nothing.
	entries := len(s.Statements) + len(s.Files) + len(s.kept.items)
	c := codec{out: append(make([]byte, 0, usualEntry*entries+otherBytes), cacheVersion...)}
	s.code(&c)
	return append(c.out, make([]byte, padding(len(c.out)))...), nil
}

// UnmarshalBinary loads what MarshalBinary saved. On ErrStale the state is left as it was.
func (s *State) UnmarshalBinary(data []byte) error {
	rest, known := strings.CutPrefix(string(data), cacheVersion)
	if !known {
		return ErrStale
	}
	c := codec{mode: reading, in: rest}
	loaded := State{matcher: s.matcher, weights: s.weights}
	loaded.code(&c)
	if c.failed || len(c.in) != padding(len(data)-len(c.in)) {
		return ErrStale
	}
	*s = loaded
	return nil
}

// padding rounds a size up by at most an eighth.
func padding(size int) int {
	step := 1 << bits.Len(uint(size/16))
	return -size & (step - 1)
}

// clone returns a state that a transcript's events can change apart from s. They leave kept alone.
func (s *State) clone() *State {
	other := *s
	other.kept = kept{}
	other.code(&codec{mode: copying})
	other.kept = s.kept
	return &other
}

// code lists the fields, those that change least first.
func (s *State) code(c *codec) {
	list(c, &s.kept.items, (*Held).code)
	list(c, &s.Statements, (*Statement).codeWording)
	for i := range s.Statements {
		s.Statements[i].codeLife(c)
	}
	list(c, &s.Files, (*File).code)
	s.Progress.code(c)
	s.kept.progress.code(c)
	text(c, &s.Dir, &s.Branch, &s.Model, &s.Parent, &s.check.Command)
	c.flags(&s.Headless, &s.inAside, &s.check.Passed, &s.check.EditedSince)
	c.times(&s.check.At)
	number(c, &s.messages, &s.settled, &s.pruned, &s.checked)
	s.Turn.code(c)
	s.Git.code(c)
	list(c, &s.asides, func(turn *int, c *codec) { number(c, turn) })
	list(c, &s.recent, codeTerms)
	list(c, &s.options, (*option).code)
	list(c, &s.UnknownTypes, codeText)
	list(c, &s.Failures, (*Failure).code)
	list(c, &s.commands, codeText)
	list(c, &s.tasks, (*Task).code)
	list(c, &s.kept.tracker, (*Task).code)
	list(c, &s.kept.inheritedTasks, (*Task).code)
	list(c, &s.kept.forgotten, func(digest *uint64, c *codec) { number(c, digest) })
}

func (p *Progress) code(c *codec) {
	number(c, &p.Tokens, &p.Window, &p.Consumed, &p.Prompts, &p.Compactions, &p.Commits, &p.Edits,
		&p.TasksDone, &p.PhasesDone, &p.Fixes, &p.Thoughts, &p.Wear, &p.Work)
	c.times(&p.Started, &p.Updated)
}

func codeText(s *string, c *codec) { text(c, s) }

func codeTerms(t *prose.Terms, c *codec) {
	switch c.mode {
	case writing:
		c.length(t.Len())
		for slot := range t.Slots {
			number(c, &slot)
		}
	case reading:
		for range c.length(0) {
			t.Set(uint32(c.readNumber()))
		}
	case copying:
	}
}

func codeReading(r *prose.Reading, c *codec) {
	number(c, &r.Lead, &r.Cues)
	number(c, &r.Size, &r.Words, &r.Figures)
	number(c, &r.Value, &r.Rejected)
	codeTerms(&r.Terms, c)
}

func codeItem(i *checkpoint.Item, c *codec) {
	text(c, &i.Text, &i.Source, &i.Reason, &i.Field)
	text(c, (*string)(&i.Section), (*string)(&i.Origin), (*string)(&i.Layer), (*string)(&i.Giver))
	c.float(&i.Score)
	c.flags(&i.Stated, &i.Pinned, &i.Carried)
}
