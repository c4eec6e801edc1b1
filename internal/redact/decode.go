package redact

import (
	"strings"
)

// A unit decodes the start of text: either a run that stays as it is, or one sequence.
type unit func(text string) (decoded string, size int)

func decode(text string, next unit) string {
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		decoded, size := next(text)
		out.WriteString(decoded)
		text = text[size:]
	}
	return out.String()
}

// locate turns the offsets of findings in decode(text, next) into offsets in text.
func locate(text string, next unit, found []Finding) {
	var source, target, size int // where the current unit starts, before and after decoding
	var decoded string
	advance := func() {
		source, target = source+size, target+len(decoded)
		decoded, size = next(text[source:])
	}
	for i := range found {
		f := &found[i]
		for target+len(decoded) <= f.Start {
			advance()
		}
		start := source
		if len(decoded) == size {
			start += f.Start - target
		}
		for target+len(decoded) < f.End {
			advance()
		}
		end := source + size
		if len(decoded) == size {
			end = source + f.End - target
		}
		f.Start, f.End = start, end
	}
}
