package record

import (
	"strings"

	"ckpt/internal/transcript/tail"
)

// First returns the text of a field in the first line that has it, near the start of a file, or "".
func First(path, field string) (text string) {
	const maxLines = 50
	_, _ = tail.Search(path, maxLines, func(line []byte) bool {
		text = strings.Clone(Line(line).Get(field).Text())
		return text != ""
	})
	return text
}
