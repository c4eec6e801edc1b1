package claude

import (
	"strings"

	"ckpt/internal/session"
)

func paste(text string) string { return session.PasteStart + "\n" + text + "\n" + session.PasteEnd }

// markPastes replaces the client's <pasted_content id="x">…</pasted_content id="x"> by the neutral
// markers. The id tells the real end from a closing tag in what was pasted.
func markPastes(text string) string {
	const tag = "pasted_content"
	if !strings.Contains(text, "</"+tag) {
		return text
	}
	var pieces []string
	for {
		before, rest, _ := strings.Cut(text, "<"+tag)
		attributes, rest, _ := strings.Cut(rest, ">")
		pasted, after, closed := strings.Cut(rest, "</"+tag+attributes+">")
		if !closed {
			pasted, after, closed = strings.Cut(rest, "</"+tag+">")
		}
		if !closed {
			return strings.Join(append(pieces, strings.TrimSpace(text)), "\n")
		}
		if before = strings.TrimSpace(before); before != "" {
			pieces = append(pieces, before)
		}
		// Pasted text must not end the paste by itself.
		pasted = strings.ReplaceAll(pasted, session.PasteEnd, "< /pasted>")
		pieces, text = append(pieces, paste(strings.Trim(pasted, "\r\n"))), after
	}
}

// withoutEmptyPastes drops the markers around a paste of which nothing was kept, as of a brief.
func withoutEmptyPastes(text string) string {
	if !strings.Contains(text, session.PasteEnd) {
		return text
	}
	var kept strings.Builder
	for piece := range strings.SplitAfterSeq(text, session.PasteEnd) {
		if before, pasted, found := strings.Cut(piece, session.PasteStart); found && strings.TrimSpace(pasted) == session.PasteEnd {
			piece = strings.TrimSuffix(before, "\n")
		}
		kept.WriteString(piece)
	}
	return strings.TrimSpace(kept.String())
}
