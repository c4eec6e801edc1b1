package formats

import (
	"strconv"
	"strings"
	"time"

	"ckpt/internal/sys/markdown"
)

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// dated turns a time stamp in Unix seconds or milliseconds into a date, and leaves any other as it is.
func dated(stamp scalar) scalar {
	const firstInMilliseconds = 1e11
	n, err := strconv.ParseFloat(string(stamp), 64)
	if err != nil {
		return stamp
	}
	if n < firstInMilliseconds {
		n *= 1000
	}
	return scalar(time.UnixMilli(int64(n)).UTC().Format(time.RFC3339Nano))
}

// parseTime reads a time stamp, in UTC unless it says otherwise. It is zero for anything else.
func parseTime(text string) time.Time {
	text = strings.Replace(strings.ReplaceAll(text, "/", "-"), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}

// cutTime finds the time stamp in a heading, and returns the heading without it.
func cutTime(heading string) (when time.Time, rest string) {
	const longest = 200
	if len(heading) > longest {
		return when, heading
	}
	words := strings.Fields(markdown.Unbold(heading))
	for i := range words {
		for n := min(2, len(words)-i); n > 0; n-- {
			stamp := strings.Trim(strings.Join(words[i:i+n], " "), "[](),:")
			if len(stamp) < len(time.DateOnly) || stamp[0] != '1' && stamp[0] != '2' {
				continue
			}
			if when = parseTime(stamp); !when.IsZero() {
				after := strings.TrimPrefix(strings.Join(words[i+n:], " "), "UTC")
				return when, strings.Trim(strings.Join(words[:i], " ")+" "+after, " -–—:|·")
			}
		}
	}
	return when, heading
}
