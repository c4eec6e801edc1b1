package oneshot

import (
	"errors"
	"slices"
	"strings"

	"ckpt/internal/session/prose"
)

// maxOutput leaves room for what a client prints around the largest reply.
const maxOutput = 1 << 20

// output keeps the start of what a program prints.
type output struct {
	kept []byte
	// overflow, if set, is called when there is more.
	overflow func(error)
}

func (o *output) Write(data []byte) (int, error) {
	room := maxOutput - len(o.kept)
	if len(data) > room && o.overflow != nil {
		o.overflow(errors.New("it printed over 1 MB; it must print only the brief"))
	}
	o.kept = append(o.kept, data[:min(len(data), room)]...)
	return len(data), nil
}

func (o *output) String() string { return string(o.kept) }

// gist returns the last line of a program's complaint. That is stored unencrypted, so it is never one of the prompt's.
func (r Request) gist(complaint string) string {
	const mostBytes = 240
	for _, line := range slices.Backward(strings.Split(r.Clean(complaint), "\n")) {
		if line = strings.TrimSpace(line); !strings.Contains(r.Prompt, line) {
			return prose.Shorten(line, mostBytes)
		}
	}
	return "it gave no reason"
}
