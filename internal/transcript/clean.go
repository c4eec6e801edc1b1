package transcript

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness/record"
	"ckpt/internal/redact"
	"ckpt/internal/session"
	"ckpt/internal/transcript/tail"
)

// How many bytes are kept at each end of a text.
const (
	outputEnds  = 2 << 10
	subjectEnds = 4 << 10
)

// omission stands where text was left out.
const omission = "\n[…]\n"

// cleaner is the one cleaning step, around the function that redacts.
type cleaner func(string) string

// event drops ckpt's own output, redacts, and only then shortens. It takes a detached event.
func (c cleaner) event(event session.Event, secrets *redact.Conversation, wholeOutput bool) session.Event {
	if event.Kind == session.Prompt {
		event.Note = typedNote(event.Text)
	}
	event.Text = foreignText(event)
	switch {
	case event.ByUser():
		if event.Subject != "" { // It is the question that is answered, or the call that is refused.
			event.Subject = secrets.FromAgent(event.Subject)
		}
		event.Text = secrets.FromUser(event.Text)
	case event.Kind == session.Prose:
		event.Text = secrets.FromAgent(event.Text)
	default:
		rewrite(&event, secrets.Hide)
	}
	rewrite(&event, c.text)
	event.Subject = shorten(event.Subject, subjectEnds)
	if event.Kind == session.Command && !wholeOutput {
		event.Text = shorten(event.Text, outputEnds)
	}
	return event
}

// detached returns an event that shares no memory with the line that it came from, or with its decoder.
func detached(event session.Event) session.Event {
	event.Tasks = slices.Clone(event.Tasks)
	rewrite(&event, strings.Clone)
	return event
}

// rewrite replaces every text of an event that a decoder can set.
func rewrite(event *session.Event, with func(string) string) {
	each := func(texts ...*string) {
		for _, text := range texts {
			if *text != "" {
				*text = with(*text)
			}
		}
	}
	each(&event.Subject, &event.Text, &event.Job, &event.Note, &event.Dir, &event.Branch, &event.Model, &event.Parent)
	for i := range event.Tasks {
		each(&event.Tasks[i].ID, &event.Tasks[i].Title)
	}
}

// text redacts. Where a very long string has lost its middle, a secret may have lost the part by
// which it is known, so the text beside the gap is shown to the redactor and then discarded.
func (c cleaner) text(text string) string {
	const margin = 16 << 10
	head, rest, cut := strings.Cut(text, tail.Gap)
	if !cut {
		if !utf8.ValidString(text) {
			text = strings.ToValidUTF8(text, "\ufffd")
		}
		return c(text)
	}
	rest = rest[max(strings.LastIndex(rest, tail.Gap), 0):]
	head, rest = c(beforeOpenSpan(head)), c(afterOpenSpan(strings.TrimPrefix(rest, tail.Gap)))
	return strings.ToValidUTF8(head[:max(len(head)-margin, 0)]+omission+rest[min(margin, len(rest)):], "")
}

// spans are the secrets that can be longer than any margin.
var spans = [][2]string{{"<private>", "</private>"}, {"-----begin ", "-----end "}}

// beforeOpenSpan drops a span that is still open at the end of the text.
func beforeOpenSpan(text string) string {
	for _, span := range spans {
		lower := lowerASCII(text)
		closed := max(strings.LastIndex(lower, span[1]), 0)
		if i := strings.Index(lower[closed:], span[0]); i >= 0 {
			text = text[:closed+i]
		}
	}
	return text
}

// afterOpenSpan drops the rest of a span that was open at the start of the text.
func afterOpenSpan(text string) string {
	for _, span := range spans {
		before, _, _ := strings.Cut(lowerASCII(text), span[0])
		if i := strings.LastIndex(before, span[1]); i >= 0 {
			text = text[i+len(span[1]):]
		}
	}
	return text
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// shorten keeps about ends bytes at each end of a text, in whole lines where it can.
func shorten(text string, ends int) string {
	if len(text) <= 2*ends+len(omission) {
		return text
	}
	head, rest := text[:ends], text[len(text)-ends:]
	if i := strings.LastIndexByte(head, '\n'); i > ends/2 {
		head = head[:i]
	}
	if i := strings.IndexByte(rest, '\n'); i >= 0 && i < ends/2 {
		rest = rest[i+1:]
	}
	return strings.ToValidUTF8(head+omission+rest, "")
}

// memo redacts the strings in a decoder's memo, which holds commands that wait for their result and is stored.
func (c cleaner) memo(memo []byte) []byte {
	return c.appendJSON(make([]byte, 0, len(memo)), record.Line(memo))
}

func (c cleaner) appendJSON(out []byte, value record.Value) []byte {
	start := len(out)
	switch value[0] {
	case '"':
		return gjson.AppendJSONString(out, c.text(value.Text()))
	case '{':
		for key, member := range value.Members() {
			out = c.appendJSON(append(gjson.AppendJSONString(append(out, ','), key), ':'), member)
		}
	case '[':
		for element := range value.Elements() {
			out = c.appendJSON(append(out, ','), element)
		}
	}
	if len(out) == start {
		// A number, a literal or an empty container.
		return append(out, value...)
	}
	// The first comma gives way to the opening bracket.
	out[start] = value[0]
	return append(out, value[len(value)-1])
}
