package follow

import (
	"encoding/hex"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

// linePrefix starts every checkpoint.LineID; the rest is a hash in hexadecimal.
const linePrefix = "l-"

// diff fills a change with the entries that were not seen, and retracts reported ones that are gone.
func (f *file) diff(change *Change, entries []entry, seen map[hash]bool) {
	const pair = 2 * hashSize
	present := f.Entries.set()
	var reported hashes
	for record := range slices.Chunk(f.Reported[:len(f.Reported)-len(f.Reported)%pair], pair) {
		if present[hash(record)] {
			reported = append(reported, record...)
		} else {
			change.Retracted = append(change.Retracted, linePrefix+hex.EncodeToString(record[hashSize:]))
		}
	}
	fresh := newest(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return seen[e.key] }))
	for _, e := range fresh {
		if e.task.Title != "" {
			change.Tasks = append(change.Tasks, e.task)
			reported = reported.with(e.key).with(lineHash(e.task.Title))
		}
		if e.item.Text != "" {
			change.Items = append(change.Items, e.item)
			reported = reported.with(e.key).with(lineHash(e.item.Text))
		}
	}
	change.Phases = finishedPhases(entries, fresh)
	f.Reported, f.Current = reported[max(0, len(reported)-maxReported*pair):], f.Current || len(fresh) > 0
}

func lineHash(text string) hash {
	id, _ := hex.DecodeString(strings.TrimPrefix(checkpoint.LineID(text), linePrefix))
	return hash(id)
}
