package prose

import "strings"

// paste follows the stretches of a prompt that its writer did not write.
type paste struct {
	// open lasts from words such as "here is the log:", or a shell's prompt, until the writer's last line.
	open bool
	// lines counts the pasted lines, and machineLines those that a program wrote.
	lines, machineLines int
	// offered says that the last line ended in a colon: what follows is pasted, unless it is a list.
	offered bool
	// inOutput lasts from a line that a program wrote until the next blank line.
	inOutput bool
	// afterGap says that a blank line came last.
	afterGap bool
}

// ownWords are the cues of a line that was written to the agent.
const ownWords = Wants | Chore | Question | Refutes

func (p *paste) gap() { p.inOutput, p.afterGap = false, true }

// after notes whether the last sentence of a line introduces someone else's text.
func (p *paste) after(end *Sentence) {
	if end.Cues.Any(Instructs) {
		return
	}
	ends := func(word string) bool { return strings.HasSuffix(strings.TrimRight(end.Text, " ."), word) }
	p.offered = end.Cues.Any(LeadIn) && !end.Cues.Any(Requests)
	p.open = p.open || p.offered && end.Cues.Any(Quotes) || ends(" says this") || ends(" example")
}

func (p *paste) machineLine(line string) {
	if line[0] == '>' { // Its marks show where a quotation ends.
		*p = paste{machineLines: p.machineLines}
		return
	}
	p.open = p.open || p.offered || opensWithShell(line)
	p.inOutput, p.afterGap, p.offered = true, false, false
	p.lines++
	p.machineLines++
}

// covers reports whether a line of writing is part of a paste.
func (p *paste) covers(line string, form Cues, last bool) bool {
	p.open = p.open || p.offered && !form.Any(Bullet) && !Read(line).Cues.Any(Question)
	p.offered = false
	if last && p.lines > 0 && p.isOwnAgain(line) {
		return false
	}
	p.afterGap = false
	if p.open {
		p.lines++
	}
	return p.open || p.inOutput
}

// isOwnAgain reports whether the last line after a paste is the writer's own: it is short, and
// speaks to the agent, or stands apart from a program's output and names no option.
func (p *paste) isOwnAgain(line string) bool {
	const ownLineBytes = 400
	if len(line) > ownLineBytes {
		return false
	}
	return p.afterGap && p.machineLines > 0 && !strings.Contains(line, " --") || Read(line).Cues.Any(ownWords)
}

// sweep marks, in a prompt that is mostly a program's output, the lines that show no sign of a person.
func (p *paste) sweep(sentences []Sentence) {
	if p.machineLines <= len(sentences) {
		return
	}
	for i := range sentences {
		if s := &sentences[i]; !s.Cues.Any(ownWords | Instructs | Trouble | Hedges | Quotes) {
			s.Cues |= Pasted
		}
	}
}

// quotesRule recognises an instruction that the writer only reports, as in "The README says: never do that".
func quotesRule(sentence string) bool {
	lead, quoted, found := strings.Cut(strings.Replace(sentence, "：", ": ", 1), ": ")
	if !found || len(lead) > maxLeadBytes {
		return false
	}
	cues := Read(lead).Cues
	return cues.Any(Quotes) && !cues.Any(Instructs) && Read(quoted).Cues.Any(Binds)
}

func opensWithShell(text string) bool {
	return strings.HasPrefix(text, "❯") || strings.HasPrefix(text, "$ ")
}
