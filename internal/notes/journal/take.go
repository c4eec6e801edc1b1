package journal

import (
	"encoding/hex"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

// linePrefix starts every checkpoint.LineID; the rest is a hash in hexadecimal.
const linePrefix = "l-"

// take fills a change with the entries that were not seen, and retracts taken ones that are gone.
func (f *file) take(change *Change, entries []entry, seen map[hash]bool) {
	const pair = 2 * hashSize
	present := f.Entries.set()
	var taken hashes
	for record := range slices.Chunk(f.Taken[:len(f.Taken)-len(f.Taken)%pair], pair) {
		if present[hash(record)] {
			taken = append(taken, record...)
		} else {
			change.Retracted = append(change.Retracted, linePrefix+hex.EncodeToString(record[hashSize:]))
		}
	}
	fresh := newest(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return seen[e.key] }))
	for _, e := range fresh {
		if e.task.Title != "" {
			change.Tasks = append(change.Tasks, e.task)
			taken = taken.with(e.key).with(lineHash(e.task.Title))
		}
		if e.item.Text != "" {
			change.Items = append(change.Items, e.item)
			taken = taken.with(e.key).with(lineHash(e.item.Text))
		}
	}
	change.Phases = finishedPhases(entries, fresh)
	f.Taken, f.Gave = taken[max(0, len(taken)-maxTaken*pair):], f.Gave || len(fresh) > 0
}

func lineHash(text string) hash {
	id, _ := hex.DecodeString(strings.TrimPrefix(checkpoint.LineID(text), linePrefix))
	return hash(id)
}
