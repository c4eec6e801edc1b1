// Package prose splits what people and agents write into sentences and words. It goes by form
// alone, and knows no language.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ckpt/internal/sys/markdown"
)

// The lines around the part of a prompt that the client knows to have been pasted.
const (
	PasteStart = "<pasted>"
	PasteEnd   = "</pasted>"
)

const (
	// A request can sit at either end of a paste, so both ends of a long message are read.
	headBytes, tailBytes = 24 << 10, 8 << 10
	maxSentenceBytes     = 600
	// Of a run of code or output, so many lines are kept, and after them those that tell of an error.
	blockLines, promptBlockLines, errorLines = 12, 80, 300
)

// Form is a set of facts about how a sentence is written.
type Form uint16

// The forms.
const (
	// Follows marks a sentence that is not the first of its line, and Opens the first of a paragraph.
	Follows Form = 1 << iota
	Opens
	// AfterGap says that the text before it was left out.
	AfterGap
	Listed
	Nested
	Heading
	// LeadIn ends in a colon.
	LeadIn
	Question
	Strong
	// Code holds backticks.
	Code
	Row
	// Machine is a line of code or of a program's output.
	Machine
	// Quoted is marked as someone else's text: it is pasted, fenced, in a tag or after ">".
	Quoted
)

// Any reports whether the sets share a form.
func (f Form) Any(other Form) bool { return f&other != 0 }

// Sentence is one sentence of a message, or one line of a table or of code.
type Sentence struct {
	Text string
	Form Form
	// Lead says how many sentences back the heading or lead-in of its list is; 0 if there is none.
	Lead int
}

// splitter reads a message a line at a time.
type splitter struct {
	out []Sentence
	// closer ends the block that is open, and block is the form of its lines.
	closer string
	block  Form
	// pending holds the forms that the next sentence gets from what came before it.
	pending Form
	// lead and outer are the places in out, plus one, of the lead-in and the unnested item in force.
	lead, outer int
	// machineLines is the length of the present run of code or output.
	machineLines, mostMachineLines int
}

// Split returns the sentences of a message in Markdown. Only marks of layout and emphasis are taken out.
func Split(message string) []Sentence { return split(message, blockLines) }

// SplitPrompt is Split for a request, of whose code more is kept.
func SplitPrompt(message string) []Sentence { return split(message, promptBlockLines) }

func split(message string, mostMachineLines int) []Sentence {
	const usualSentenceBytes, manySentences = 64, 64
	s := splitter{pending: Opens, mostMachineLines: mostMachineLines, out: make([]Sentence, 0, min(len(message)/usualSentenceBytes+1, manySentences))}
	if len(message) <= headBytes+tailBytes {
		s.text(message)
		return s.finish()
	}
	s.text(strings.ToValidUTF8(message[:headBytes], ""))
	middle, tail := message[headBytes:len(message)-tailBytes], message[len(message)-tailBytes:]
	if strings.LastIndex(middle, PasteStart) > strings.LastIndex(middle, PasteEnd) {
		s.closer, s.block = PasteEnd, Quoted
	} else if strings.Contains(middle, s.closer) {
		s.closer, s.block = "", 0
	}
	s.pending |= AfterGap
	s.text(strings.ToValidUTF8(tail, ""))
	return s.finish()
}

// finish marks a gap at the very end.
func (s *splitter) finish() []Sentence {
	if last := len(s.out) - 1; last >= 0 && s.pending.Any(AfterGap) {
		s.out[last].Text += " …"
	}
	return s.out
}

func (s *splitter) text(message string) {
	for message != "" {
		var raw string
		raw, message, _ = strings.Cut(message, "\n")
		line := strings.TrimSpace(markdown.PlainSpaces(raw))
		switch {
		case line == "":
			s.pending |= Opens
		case s.closer != "" && strings.HasPrefix(line, s.closer):
			s.closer, s.block, s.machineLines = "", 0, 0
		case s.closer == "" && s.opensBlock(line, message), markdown.IsRule(line):
		default:
			if s.block == 0 {
				line, message = unwrapped(line, message)
			} else if s.block.Any(Machine) { // In code, indentation has a meaning.
				line = strings.ReplaceAll(strings.TrimRight(raw, " \t\r"), "\t", "  ")
			}
			s.line(line, strings.HasPrefix(raw, "  ") || raw[0] == '\t')
		}
	}
}

// opensBlock reports whether the line is a fence, or a tag that a later line closes.
func (s *splitter) opensBlock(line, rest string) bool {
	if fence := markdown.Fence(line); fence != "" {
		// People are careless with fences in a prompt, so any of this kind closes the block.
		s.closer, s.block = fence[:len("```")], Quoted|Machine
		return true
	}
	if strings.HasPrefix(line, `"""`) && strings.Count(line, `"""`) == 1 {
		s.closer, s.block = `"""`, Quoted
		return true
	}
	if line[0] != '<' || strings.IndexByte(line, '>') != len(line)-1 {
		return false
	}
	closer := "</" + line[1:strings.IndexAny(line, " >")] + ">"
	if line == PasteStart || strings.Contains(rest, "\n"+closer) {
		s.closer, s.block = closer, Quoted
	}
	return s.closer != ""
}

// unwrapped joins to a line those that go on with its sentence, in text that was wrapped to a width.
func unwrapped(line, rest string) (string, string) {
	const narrowest = 50
	for last := line; len(last) >= narrowest && len(line) < maxSentenceBytes && !endsInStop(last); {
		next, after, _ := strings.Cut(rest, "\n")
		last = strings.TrimSpace(markdown.PlainSpaces(next))
		if first, _ := utf8.DecodeRuneInString(last); !unicode.IsLower(first) || machineMade(last) || machineMade(line) {
			break
		}
		line, rest = line+" "+last, after
	}
	return line, rest
}

// line takes a line that is not empty, and is trimmed unless it is code.
func (s *splitter) line(line string, indented bool) {
	text, form := line, s.block
	if !form.Any(Machine) {
		text, form = Unmark(line)
		form |= s.block
	}
	if text == "" {
		return
	}
	if form.Any(Machine) || !form.Any(Listed|Heading|Row) && machineMade(text) {
		if s.machineLines++; s.machineLines <= s.mostMachineLines || errorRank(text) >= stressesFailure && s.machineLines <= errorLines {
			s.add(text, form|Machine, s.lead)
		} else {
			s.pending |= AfterGap
		}
		return
	}
	s.machineLines = 0
	lead := s.lead
	switch {
	case !form.Any(Listed | Row):
		if lead = 0; s.lead == len(s.out) && !form.Any(Heading) {
			lead = s.lead
		}
		s.lead, s.outer = 0, 0
	case indented && s.outer > 0:
		form, lead = form|Nested, s.outer
	case form.Any(Listed):
		s.outer = len(s.out) + 1
	}
	s.sentences(text, form, lead)
	if last := s.out[len(s.out)-1].Form; last.Any(Heading|LeadIn) && !last.Any(Listed|Row) {
		s.lead = len(s.out)
	}
}

func (s *splitter) sentences(text string, form Form, lead int) {
	for text != "" {
		end := len(text)
		if !form.Any(Heading | Row) {
			end = sentenceEnd(text)
		}
		s.add(strings.TrimSpace(text[:end]), form, lead)
		text, form = strings.TrimSpace(text[end:]), form|Follows
	}
}

func (s *splitter) add(text string, form Form, lead int) {
	sentence := Sentence{Text: Clip(text, maxSentenceBytes), Form: form | s.pending}
	if lead > 0 {
		sentence.Lead = len(s.out) + 1 - lead
	}
	switch last, _ := utf8.DecodeLastRuneInString(text); {
	case form.Any(Machine):
	case last == ':' || last == '：':
		sentence.Form |= LeadIn
	case last == '?' || last == '？':
		sentence.Form |= Question
	}
	if strings.Contains(text, "`") {
		sentence.Form |= Code
	}
	s.out, s.pending = append(s.out, sentence), 0
}

// Joint returns what stands between two neighbouring sentences when they are put on one line.
func Joint(before, after Sentence) string {
	last, _ := utf8.DecodeLastRuneInString(before.Text)
	switch {
	case (before.Form & after.Form).Any(Machine):
		return `\n`
	case after.Form.Any(Follows) && strings.ContainsRune("。！？；", last):
		return ""
	case after.Form.Any(Follows), endsInStop(before.Text), last == ',':
		return " "
	case before.Form.Any(Heading):
		return ": "
	}
	return "; "
}
