package session

import (
	"math/bits"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/rank"
)

// cacheVersion must change whenever the saved fields, or the way in which they are folded, change.
const cacheVersion = "ckpt-state-23\n"

// MarshalBinary saves the state as a cache that only this version reads. From one turn to the next it
// mostly keeps its size and its first bytes, and SQLite then writes only the pages that differ.
func (s *State) MarshalBinary() ([]byte, error) {
	const usualEntry, otherBytes = 200, 4000 // Room that is never written costs nothing.
	entries := len(s.Files) + len(s.external.items)
	c := codec{out: append(make([]byte, 0, 2*s.grown+usualEntry*entries+otherBytes), cacheVersion...)}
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
	loaded := State{setup: s.setup}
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

// clone returns a state that a transcript's events can change apart from s. They leave external alone.
func (s *State) clone() *State {
	other := *s
	other.external = external{}
	other.code(&codec{mode: copying})
	other.external = s.external
	return &other
}

// code lists the fields, those that change least first.
func (s *State) code(c *codec) {
	list(c, &s.external.items, (*ExternalItem).code)
	s.external.handoff.code(c)
	list(c, &s.Messages, (*Message).code)
	list(c, &s.Files, (*File).code)
	s.Progress.code(c)
	s.external.progress.code(c)
	text(c, &s.Dir, &s.Branch, &s.Model, &s.Parent, &s.check.Command, &s.Modifier)
	c.flags(&s.Headless, &s.Changed, &s.inAside, &s.check.Passed, &s.check.EditedSince)
	text(c, &s.check.Provenance)
	c.times(&s.check.At)
	number(c, &s.messages, &s.grown, &s.ModifierTurn)
	s.Turn.code(c)
	s.Git.code(c)
	list(c, &s.asides, func(turn *int, c *codec) { number(c, turn) })
	list(c, &s.Jobs, (*Job).code)
	list(c, &s.UnknownTypes, codeText)
	list(c, &s.Failures, (*Failure).code)
	list(c, &s.commands, codeText)
	list(c, &s.tasks, (*Task).code)
	list(c, &s.external.tracker, (*Task).code)
	list(c, &s.external.inheritedTasks, (*Task).code)
}

func (p *Progress) code(c *codec) {
	number(c, &p.Tokens, &p.Window, &p.Consumed, &p.Prompts, &p.Compactions, &p.Commits, &p.Edits,
		&p.TasksDone, &p.PhasesDone, &p.Fixes, &p.Thoughts, &p.Wear, &p.Stuck, &p.Work)
	c.times(&p.Started, &p.Updated)
}

func codeText(s *string, c *codec) { text(c, s) }

func codeReading(r *rank.Reading, c *codec) {
	var answers uint64
	for head, answer := range r.Answers {
		answers |= uint64(uint8(answer)) << (8 * head)
	}
	if number(c, &answers); c.mode == reading {
		for head := range r.Answers {
			r.Answers[head] = int8(answers >> (8 * head))
		}
	}
	number(c, &r.Size, &r.Figures)
	text(c, &r.Terms)
}

func codeItem(i *checkpoint.Item, c *codec) {
	text(c, &i.Text, &i.Source, &i.Reason, &i.Field)
	text(c, (*string)(&i.Section), (*string)(&i.Origin), (*string)(&i.Layer), (*string)(&i.Provenance))
	text(c, &i.Kind)
	number(c, &i.Key)
	number(c, &i.Order, &i.Turn)
	list(c, &i.Spans, func(span *checkpoint.Span, c *codec) {
		number(c, &span.From, &span.To, &span.Lead)
		c.float(&span.Score)
		c.flags(&span.Pasted, &span.Summarised)
	})
	c.float(&i.Score)
	c.flags(&i.Explicit, &i.Pinned, &i.External, &i.Inherited)
}
