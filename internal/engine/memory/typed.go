package memory

import (
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
)

// transcriptLag is how long a client may take to write a prompt that its model has already answered.
const transcriptLag = 200 * time.Millisecond

// OriginOfPin says whose words an agent is pinning: the user's if the calling session's transcript shows
// that they typed them, as a rule or to be kept, and else the agent's.
func OriginOfPin(ws *workspace.Workspace, target caller.Target, text string) checkpoint.Origin {
	db, err := ws.Store()
	if err != nil {
		return checkpoint.FromAgent
	}
	row, found, err := caller.Current(ws, db, target)
	text = parseNote(checkpoint.Note{Text: ws.Clean(text)}).Text
	for _, wait := range []time.Duration{0, transcriptLag} {
		if err != nil || !found || row.Transcript == "" {
			break
		}
		time.Sleep(wait)
		var t *engine.Tracked
		t, err = engine.Update(ws, row.ID, row.Agent, func(t *engine.Tracked) error {
			engine.CatchUp(ws, t)
			return nil
		})
		if err == nil && (sameText(text, t.Ledger.Typed) || slices.ContainsFunc(t.State.Messages, func(m session.Message) bool { return asksToKeep(m, text) })) {
			return checkpoint.FromUser
		}
	}
	ws.Warn(err)
	return checkpoint.FromAgent
}

// asksToKeep takes only a whole sentence, since a part of one can say the opposite.
func asksToKeep(m session.Message, text string) bool {
	return m.Kind == checkpoint.KindPrompt && slices.ContainsFunc(m.Sentences, func(s session.Sentence) bool {
		if !s.Own || s.DoubtedBy != 0 {
			return false
		}
		for _, opening := range []string{"remember that ", "remember: ", "remember this: ", "pin this: ", "pin that ", "pin: "} {
			if rest, asks := strings.CutPrefix(strings.TrimPrefix(strings.ToLower(s.Text), "please "), opening); asks && sameText(text, rest) {
				return true
			}
		}
		return s.Rule && sameText(text, s.Text)
	})
}

// sameText lets an agent change punctuation and letter case, and move a category or tags into their arguments.
func sameText(note, typed string) bool {
	same := func(text string) bool { return prose.Contains(note, text) && prose.Contains(text, note) }
	return same(typed) || same(parseNote(checkpoint.Note{Text: typed}).Text)
}
