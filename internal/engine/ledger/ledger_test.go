package ledger_test

import (
	"testing"
	"time"

	"ckpt/internal/engine/ledger"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
)

func TestTimeOffHidesWordsButKeepsTheCountOfPrompts(t *testing.T) {
	from := time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)
	off := ledger.OffTimes{{From: from, To: from.Add(time.Hour)}}
	during, after := from.Add(time.Minute), from.Add(2*time.Hour)
	for _, c := range []struct {
		event  session.Event
		hidden bool
		text   string
	}{
		{session.Event{Kind: session.Prose, At: during}, true, "words"},
		{session.Event{Kind: session.Prose}, true, "words"},
		{session.Event{Kind: session.Prose, At: after}, false, "words"},
		{session.Event{Kind: session.Prompt, At: during}, false, ""},
		{session.Event{Kind: session.Prompt, At: after}, false, "words"},
		{session.Event{Kind: session.Compaction, At: during}, false, "words"},
	} {
		c.event.Text = "words"
		expect.Equal(t, off.Hide(&c.event), c.hidden)
		expect.Equal(t, c.event.Text, c.text)
	}
}

func TestAReportedClosingLastsUntilTheTranscriptHasIt(t *testing.T) {
	closing := &ledger.Closing{Message: "All tests pass."}
	closing = closing.After(session.Event{Kind: session.Prose, Text: "Running the tests."})
	closing = closing.After(session.Event{Kind: session.Prompt, Subagent: true})
	expect.Equal(t, closing.Message, "All tests pass.")
	closing = closing.After(session.Event{Kind: session.Prose, Text: "All tests pass.\n"})
	expect.Equal(t, closing.Message, "")
	expect.Equal(t, closing.After(session.Event{Kind: session.Edit}) == nil, true)
}
