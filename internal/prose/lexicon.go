package prose

import (
	_ "embed" // For go:embed.
	"strings"
	"sync"
)

//go:embed cues.txt
var cueList string

// phrase is what a sequence of words signals: anywhere, and at the start of a clause.
type phrase struct {
	key               uint64
	anywhere, opening Cues
	// continues says that a longer phrase starts with these words.
	continues bool
}

const (
	// slotBits leaves most slots empty, so that a word that is no phrase is seen at once.
	slotBits     = 13
	usualPhrases = 2048
)

// phrases is an open-addressed table, keyed by the hash of a sequence of words. Every word of a
// session is looked up, and this takes half the time of a map, to build and to read.
type phrases struct {
	slots   [1 << slotBits]uint16
	entries []phrase
}

// lexicon is built when the first sentence is read, since most hooks read none.
var lexicon = sync.OnceValue(func() *phrases {
	table := &phrases{entries: make([]phrase, 1, usualPhrases)} // Entry 0 signals nothing.
	var cue Cues
	for line := range strings.Lines(cueList) {
		if name, ok := strings.CutPrefix(line, "["); ok {
			cue = cueNamed(strings.TrimRight(name, "]\r\n"))
		} else if !strings.HasPrefix(line, "#") {
			for entry := range strings.SplitSeq(line, ",") {
				table.add(strings.TrimSpace(entry), cue)
			}
		}
	}
	return table
})

// slot returns the slot that holds a key, or the empty one where it belongs.
func (t *phrases) slot(key uint64) *uint16 {
	for i := key * golden >> (64 - slotBits); ; i++ {
		if slot := &t.slots[i%uint64(len(t.slots))]; *slot == 0 || t.entries[*slot].key == key {
			return slot
		}
	}
}

func (t *phrases) find(key uint64) *phrase { return &t.entries[*t.slot(key)] }

// add enters a phrase and each of its beginnings.
func (t *phrases) add(entry string, cue Cues) {
	var key uint64
	s := scanner{text: entry}
	for w := (word{}); s.next(&w); {
		key = extend(key, w.hash)
		if slot := t.slot(key); *slot == 0 {
			*slot, t.entries = uint16(len(t.entries)), append(t.entries, phrase{key: key})
		}
		switch p := t.find(key); {
		case s.at < len(entry):
			p.continues = true
		case entry[0] == '^':
			p.opening |= cue
		default:
			p.anywhere |= cue
		}
	}
}
