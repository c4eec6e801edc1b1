package prose

import (
	"strings"
	"unicode/utf8"
)

// Clip shortens text to at most limit bytes and an ellipsis, at a space if one is near.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space > limit*3/4 {
		limit = space
	}
	return strings.TrimRight(text[:limit], " ,;:") + "…"
}

// Shorten is Clip that prefers to end where a sentence or clause does, if that keeps over half.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for _, ends := range [][]string{{". ", "。", "; ", "；"}, {" — ", ", ", "，"}} {
		last := 0
		for _, end := range ends {
			last = max(last, strings.LastIndex(text[:limit], end))
		}
		if last > limit/2 {
			return text[:last] + "…"
		}
	}
	return Clip(text, limit)
}
