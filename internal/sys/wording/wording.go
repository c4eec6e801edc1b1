// Package wording puts counts, sizes and ages into words, the same way in every message.
package wording

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Count puts a number before a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Bytes gives a size in KB, rounded up, or from one MB in MB.
func Bytes(n int64) string {
	if n < 1<<20 {
		return fmt.Sprintf("%d KB", (n+1023)>>10)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/(1<<20)), ".0") + " MB"
}

// Age puts the time since something happened into words.
func Age(span time.Duration) string {
	switch {
	case span < -2*time.Hour:
		return "dated in the future"
	case span < time.Minute:
		return "just now"
	case span < 2*time.Hour:
		return fmt.Sprintf("%d min ago", int(span.Minutes()))
	case span < 48*time.Hour:
		return fmt.Sprintf("%d hours ago", int(span.Hours()))
	}
	return fmt.Sprintf("%d days ago", int(span.Hours()/24))
}

// OneLine joins the lines of a text and shortens it to at most limit characters.
func OneLine(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	const named = 3
	if len(names) > named {
		return fmt.Sprint(strings.Join(names[:named], ", "), ", ", len(names)-named, " more")
	}
	return strings.Join(names, ", ")
}

// Either lists alternatives: "a, b or c".
func Either(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
