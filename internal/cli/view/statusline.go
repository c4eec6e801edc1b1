package view

import (
	"strings"

	"ckpt/internal/engine/overview"
)

// StatusLine draws one line for a client's status bar. Where it is too long, its last parts go.
func (t Terminal) StatusLine(live overview.Live) string {
	parts := t.contextParts(live)
	if live.Latest == nil {
		parts = append(parts, say("not saved yet"))
	} else {
		parts = append(parts, say("saved "+t.ago(live.Latest.Created)))
	}
	if live.Next.Tokens > live.Tokens {
		parts = append(parts, say("next at "+amount(live.Next.Tokens)))
	}
	return t.bar(parts)
}

// StatusNote draws the line for a status bar when ckpt has no session to tell of, and says why.
func (t Terminal) StatusNote(tokens, compactsAt int, why string) string {
	live := overview.Live{Session: overview.Session{CompactsAt: compactsAt}, Tokens: tokens}
	return t.bar(append(t.contextParts(live), say(why)))
}

func (Terminal) contextParts(live overview.Live) []phrase {
	switch {
	case live.Tokens <= 0:
		return nil
	case live.CompactsAt <= 0:
		return []phrase{say(amount(live.Tokens))}
	}
	return []phrase{append(gauge(live, barCells), span{plain, " " + amount(live.Tokens) + "/" + amount(live.CompactsAt)})}
}

func (t Terminal) bar(parts []phrase) string {
	first, _, _ := strings.Cut(t.flow("ckpt ", parts...), "\n")
	return first + "\n"
}
