package view

import (
	"testing"

	"ckpt/internal/testbed/expect"
)

func TestAHitHighlightsWholeMatches(t *testing.T) {
	const text = "    go is going to retryPolicy\x1b[31m 用缓存\n"
	matches := []string{"go", "Policy", "缓存"}
	expect.Equal(t, Terminal{Width: 10, Color: true}.Hit("head", text, matches),
		"\x1b[2mhead\x1b[0m\n    \x1b[1;33mgo\x1b[0m is going to retry\x1b[1;33mPolicy\x1b[0m 用\x1b[1;33m缓存\x1b[0m\n")
	expect.Equal(t, Terminal{}.Hit("head", text, matches), "head\n    go is going to retryPolicy 用缓存\n")
}
