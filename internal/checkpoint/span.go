package checkpoint

import (
	"strings"
	"unicode/utf8"
)

// Gap stands where text was left out.
const Gap = "…"

// Span is one sentence of an item: Text[From:To].
type Span struct {
	From  int     `json:"from,omitempty"`
	To    int     `json:"to"`
	Score float32 `json:"score,omitempty"`
	// Lead says how many spans back the one is without which this cannot be understood; 0 if there is none.
	Lead int `json:"lead,omitempty"`
	// Pasted marks text that the user did not write.
	Pasted bool `json:"pasted,omitempty"`
	// Summarised marks a sentence that the client's newest summary repeats, if nothing has been said since.
	Summarised bool `json:"summarised,omitempty"`
}

// Sentences returns the item's spans. If it has none, or they do not fit its text, the whole text is one.
func (i *Item) Sentences() []Span {
	end := 0
	for at, span := range i.Spans {
		if span.From < end || span.To <= span.From || span.To > len(i.Text) || span.Lead < 0 || span.Lead > at ||
			!utf8.RuneStart(i.Text[span.From]) || span.To < len(i.Text) && !utf8.RuneStart(i.Text[span.To]) {
			end = 0
			break
		}
		end = span.To
	}
	if end == 0 {
		return []Span{{To: len(i.Text), Score: i.Score}}
	}
	return i.Spans
}

// Quote returns the sentences for which shown is true, or all if it is nil, with gaps and pasted text marked.
func (i *Item) Quote(shown []bool) string {
	const pasteStart, pasteEnd = "[pasted: ", "]"
	var text strings.Builder
	spans, last, inPaste := i.Sentences(), -1, false
	for at, span := range spans {
		if shown != nil && !shown[at] {
			continue
		}
		if inPaste && !span.Pasted {
			text.WriteString(pasteEnd)
		}
		switch {
		case at == 0:
			text.WriteString(i.Text[:span.From])
		case at == last+1:
			text.WriteString(i.Text[spans[last].To:span.From])
		case last < 0:
			text.WriteString(Gap + " ")
		default:
			text.WriteString(" " + Gap + " ")
		}
		if span.Pasted && !inPaste {
			text.WriteString(pasteStart)
		}
		text.WriteString(i.Text[span.From:span.To])
		last, inPaste = at, span.Pasted
	}
	if inPaste {
		text.WriteString(pasteEnd)
	}
	if last == len(spans)-1 {
		text.WriteString(i.Text[spans[last].To:])
	} else {
		text.WriteString(" " + Gap)
	}
	return text.String()
}

// Speaker returns the words that go before a message of this kind.
func (k Kind) Speaker() string {
	switch k {
	case KindRelayed:
		return "User: (relayed) "
	case KindPlan:
		return "Agent: (approved plan) "
	case KindSummary:
		return "Agent: (summary so far) "
	case KindNote:
		return "Agent: (written down) "
	case KindHandoff:
		return "Agent: (handoff at this point) "
	case KindTasks:
		return "Agent: (tasks open at the time) "
	}
	if k.ByUser() {
		return "User: "
	}
	return "Agent: "
}

// CutSpeaker undoes Speaker. A line that names none is taken for the agent's.
func CutSpeaker(line string) (Kind, string) {
	for _, kind := range []Kind{KindRelayed, KindPlan, KindSummary, KindNote, KindTasks, KindHandoff, KindPrompt, KindReply} {
		if text, found := strings.CutPrefix(line, kind.Speaker()); found {
			return kind, text
		}
	}
	return KindReply, line
}
