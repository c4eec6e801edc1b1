// Package redact removes secrets and terminal control sequences from text.
//
// It runs in the hook on everything that a session says, so the built-in rules are static tables
// and hand-written scanners: nothing is compiled or built, and clean text is not copied.
package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ckpt/internal/sys/printable"
)

// Mark stands where a secret or a private span was.
const Mark = "[redacted]"

// maxRounds bounds how often text is searched again, since removing one secret can expose another.
const maxRounds = 8

// Finding is a secret at text[Start:End].
type Finding struct {
	Rule       string
	Start, End int
}

// Redactor applies the built-in rules and the user's patterns. It is safe for concurrent use,
// and the zero value has the built-in rules.
type Redactor struct {
	patterns []*regexp.Regexp
	// given is as in Conversation.
	given []uint32
}

// New returns a Redactor that also removes every match of the given regular expressions.
func New(patterns []string) (*Redactor, error) {
	r := &Redactor{}
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("redaction pattern %q: %w", pattern, err)
		}
		r.patterns = append(r.patterns, compiled)
	}
	return r, nil
}

// Knowing returns a Redactor that also removes the secrets which were given in a conversation.
func (r *Redactor) Knowing(c Conversation) *Redactor {
	return &Redactor{r.patterns, slices.Concat(r.given, c.Given)}
}

// Clean strips control sequences, and puts Mark in place of each private span and secret.
// Text with none of these is returned as it is.
func (r *Redactor) Clean(text string) string {
	text = printable.Text(text)
	for range maxRounds {
		found := r.scan(text)
		if len(found) == 0 {
			break
		}
		text = replace(text, found)
	}
	return text
}

// Find returns the secrets in text, in order and without overlap. It sees through control
// sequences: a secret that colour codes split is one finding that includes them.
func (r *Redactor) Find(text string) []Finding {
	plain := printable.Text(text)
	found := r.scan(plain)
	if plain != text {
		locate(text, printable.Next, found)
	}
	return found
}

// merge sorts findings and joins those that overlap, under the rule of the first.
func merge(found []Finding) []Finding {
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	merged := found[:0]
	for _, f := range found {
		if last := len(merged) - 1; last >= 0 && f.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, f.End)
		} else {
			merged = append(merged, f)
		}
	}
	return merged
}

func replace(text string, found []Finding) string {
	var out strings.Builder
	done := 0
	for _, f := range found {
		out.WriteString(text[done:f.Start])
		out.WriteString(Mark)
		done = f.End
	}
	out.WriteString(text[done:])
	return out.String()
}
