// Package prose splits what people and agents write into sentences, and reads their wording.
package prose

import (
	"cmp"
	"strings"
)

const (
	// A request can sit at either end of a paste, so both ends of a long message are read.
	headBytes, tailBytes = 24 << 10, 8 << 10
	maxSentenceBytes     = 600
	// maxJoinedBytes bounds a sentence that is joined from several, and maxLeadBytes words that introduce something.
	maxJoinedBytes, maxLeadBytes = 260, 100
)

// Sentence is one sentence of a message.
type Sentence struct {
	Text string
	Reading
	// Context holds the cues of the heading and the lead-in that it stands under.
	Context Cues
	// Label is the number or letter of the list item or option that it starts.
	Label string
	// Follows says that it is not the first sentence of its line.
	Follows bool
}

// Split returns the sentences of a message in Markdown. Code, tables and logs are left out.
func Split(message string) []Sentence { return split(message, false) }

// SplitPrompt is Split for what a user typed: whatever they seem to have pasted is marked Pasted.
func SplitPrompt(message string) []Sentence { return split(message, true) }

// splitter reads a message a line at a time. Where prompt is set, the text is the user's.
type splitter struct {
	out    []Sentence
	prompt bool
	// fence closes the block of code that is open.
	fence string
	// heading and lead are the cues of the heading and the lead-in that are in force.
	heading, lead Cues
	leadText      string
	paste         paste
	// list is where the lead-in of the list being read is in out, plus one.
	list int
}

func split(message string, prompt bool) []Sentence {
	const usualSentenceBytes, manySentences = 64, 64
	s := splitter{prompt: prompt, out: make([]Sentence, 0, min(len(message)/usualSentenceBytes+1, manySentences))}
	message = strings.TrimSpace(message)
	if len(message) > headBytes+tailBytes {
		tail := message[len(message)-tailBytes:]
		s.text(Clip(message[:headBytes], headBytes-1) + "\n\n…")
		// What was skipped is a paste, which the tail starts inside.
		s.fence, s.paste = "", paste{open: true, lines: 1, machineLines: 1}
		message = strings.ToValidUTF8(tail, "")
	}
	s.text(message)
	if prompt {
		s.paste.sweep(s.out)
	}
	return s.out
}

func (s *splitter) text(message string) {
	for message != "" {
		var line string
		line, message, _ = strings.Cut(message, "\n")
		trimmed := strings.TrimSpace(plainSpaces(line))
		switch {
		case s.fence != "":
			if strings.Contains(trimmed, s.fence) {
				s.fence, s.paste = "", paste{machineLines: s.paste.machineLines}
			}
		case trimmed == "":
			s.paste.gap()
		case fenceOf(trimmed, message) != "":
			s.endList()
			s.fence = fenceOf(trimmed, message)
		default:
			s.line(trimmed, strings.HasPrefix(line, "  ") || line[0] == '\t', message == "")
		}
	}
	s.endList()
}

// line takes a trimmed line that is not empty and is in no block of code.
func (s *splitter) line(line string, indented, last bool) {
	text, form, label := unmark(line)
	if text == "" || line[0] == '>' || machineMade(text) {
		s.paste.machineLine(line)
		return
	}
	if s.prompt && s.paste.covers(text, form, last) {
		form |= Pasted
	}
	if strings.Contains(text, "**") {
		form |= Strong
	}
	if !s.prompt && form.Any(Bullet) && isBoldTitle(text) {
		form |= LeadIn
	}
	if !form.Any(Bullet) {
		s.endList()
	} else if indented {
		form |= Nested
	}
	text = plain(text)
	first := len(s.out)
	for sentence := range sentences(text) {
		s.sentence(sentence, form, len(s.out) > first)
	}
	if len(s.out) == first {
		return
	}
	if s.out[first].Label = cmp.Or(optionLabel(text), label); s.out[first].Label != "" {
		s.out[first].Cues |= Numbered
	}
	end := &s.out[len(s.out)-1]
	switch {
	case form.Any(Heading):
		s.heading = s.out[first].Cues
	case end.Cues.Any(LeadIn) && !form.Any(Bullet):
		s.lead, s.leadText, s.list = end.Cues, end.Text, len(s.out)
	}
	if s.prompt && !form.Any(Bullet|Heading) {
		s.paste.after(end)
	}
}

// endList joins a short list to its lead-in, since neither says much alone. Numbered lists stay
// apart, for a reply may pick from them, and so do the user's, which may hold several rules.
func (s *splitter) endList() {
	lead, items := s.list-1, s.out[s.list:]
	s.lead, s.leadText, s.list = 0, "", 0
	if lead < 0 || len(items) == 0 || s.prompt {
		return
	}
	joined := s.out[lead].Text + ":"
	for i := range items {
		if i > 0 && !items[i].Follows {
			joined = strings.TrimSuffix(joined, ".") + ";"
		}
		if joined += " " + items[i].Text; len(joined) > maxJoinedBytes || items[i].Label != "" {
			return
		}
	}
	s.out[lead].Text, s.out[lead].Reading = joined, Read(joined)
	s.out = s.out[:lead+1]
}

// sentence adds one sentence, with the cues of its line's form. Of a prompt, it may make two.
func (s *splitter) sentence(text string, form Cues, follows bool) {
	if bare := strings.TrimRight(text, ":："); bare != text {
		text, form = bare, form|LeadIn
	}
	// An item of a list under "Never do these:" means the opposite without those words.
	if s.prompt && form.Any(Bullet) && !follows && s.lead.Any(Forbids) && len(s.leadText) <= maxLeadBytes {
		text = s.leadText + ": " + text
	}
	text = Shorten(text, maxSentenceBytes)
	reading := Read(text)
	if s.prompt && reading.Cues.Any(Binds) {
		if quotesRule(text) {
			form |= Pasted
		} else if request, rule := partRule(text); rule != "" {
			s.sentence(request, form&^LeadIn, follows)
			s.sentence(rule, form, true)
			return
		}
	}
	reading.Cues |= form
	if reading.Words > 0 && (!follows || !s.attach(text, &reading)) {
		s.out = append(s.out, Sentence{Text: text, Reading: reading, Context: s.heading | s.lead, Follows: follows})
	}
}

// attach joins a sentence that means little alone to the one before it on its line, and reports whether it did.
func (s *splitter) attach(text string, r *Reading) bool {
	before := &s.out[len(s.out)-1]
	canCarry := before.Size >= SubjectTerms && !before.Cues.Any(Question|Pasted)
	if !canCarry || !s.leans(text, r) || len(before.Text)+len(text) > maxJoinedBytes {
		return false
	}
	if isASCII(before.Text[len(before.Text)-1]) {
		text = " " + text
	}
	form := before.Cues & (Bullet | Nested | Numbered | Strong | Heading | Pasted)
	before.Text += text
	before.Reading = Read(before.Text)
	before.Cues |= form
	return true
}

// leans reports whether a sentence only adds to the one before it. A user's rule stands alone, unless it lacks a subject.
func (s *splitter) leans(text string, r *Reading) bool {
	const ownBusiness = Intends | Requests | Chore | Question | LeadIn
	switch {
	case r.Cues.Any(ownBusiness):
		return false
	case r.Cues.Any(Points) && r.Size <= SubjectTerms:
		return true
	}
	return r.Cues.Any(Leans) && (!s.prompt || !r.Cues.Any(Instructs) || strings.HasPrefix(text, "Should "))
}
