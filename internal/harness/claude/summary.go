package claude

import (
	"cmp"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// summaryOpening starts a compaction's summary, which the oldest releases do not mark.
const summaryOpening = "This session is being continued from a previous conversation"

// summaryClosings start the lines of advice that the client adds below a summary.
var summaryClosings = []string{
	"If you need specific details from before compaction",
	"Please continue the conversation from where",
	"Continue the conversation from where",
	"Recent messages are preserved verbatim",
}

// summary reports a compaction's summary without the client's words around it, or the analysis in which the model drafted it.
func (d *decoder) summary(text string) {
	text = strings.TrimSpace(record.WithoutElements(text, []string{"system-reminder", "analysis"}))
	if strings.HasPrefix(text, "This session is being continued") {
		opening, rest, _ := strings.Cut(text, "\n")
		_, sameLine, _ := strings.Cut(opening, ":")
		text = sameLine + "\n" + rest
	}
	for _, closing := range summaryClosings {
		if at := strings.LastIndex(text, "\n"+closing); at >= 0 {
			text = text[:at]
		}
	}
	text = strings.TrimSpace(text)
	if _, summary, found := strings.Cut(text, "\nSummary:"); found && strings.HasPrefix(text, "Analysis:") {
		text = summary
	}
	if text = strings.TrimSpace(strings.TrimPrefix(text, "Summary:")); strings.HasPrefix(text, "<summary>") {
		text = cmp.Or(record.Inner(text, "summary"), text)
	}
	if text != "" {
		d.emit(session.Event{Kind: session.Summary, Text: text})
	}
}
