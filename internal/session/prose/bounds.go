package prose

import (
	"iter"
	"strings"
)

// Bounds yields where each sentence of a text starts and ends. Unlike Split it passes over nothing but space.
func Bounds(text string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		end := 0
		for line := range strings.Lines(text) {
			end += len(line)
			for line = strings.TrimLeft(line, " \t\r\n"); line != ""; line = strings.TrimLeft(line, " \t\r\n") {
				from, size := end-len(line), sentenceEnd(strings.TrimRight(line, " \t\r\n"))
				if !yield(from, from+size) {
					return
				}
				line = line[size:]
			}
		}
	}
}
