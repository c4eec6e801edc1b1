package view

import (
	"ckpt/internal/engine/overview"
	"ckpt/internal/sys/wording"
)

func (t Terminal) writer(w overview.Writer) string {
	if !w.InUse(t.Now) {
		return ""
	}
	state, used := say("off"), amount(w.Tokens)
	if w.Enabled {
		state = phrase{{green, "on"}}
	}
	if w.DailyTokens > 0 {
		used += " of " + amount(w.DailyTokens)
	}
	phrases := []phrase{state, say(wording.Count(w.Calls, "call") + " today"), say(used + " tokens")}
	if w.Enabled && w.RetryAt.After(t.Now) {
		phrases = append(phrases, say("waits for "+duration(w.RetryAt.Sub(t.Now))))
	}
	if w.LastError != "" {
		phrases = append(phrases, phrase{{yellow, "last error " + t.ago(w.LastErrorAt)}}, say(oneLine(w.LastError)))
	}
	return t.flow("Writer   ", phrases...)
}
