package tokens

import (
	_ "embed" // For go:embed.
	"encoding/binary"
)

// table is the o200k vocabulary as an open-addressed hash table. Loading the real tokenizer takes
// longer than a whole hook may; this needs no loading. A slot holds a token's fingerprint and
// its rank, rounded to fit.
//
//go:generate go run ckpt/tools/vocabulary o200k.table
//go:embed o200k.table
var table string

const (
	slotBits = 18
	slots    = 1 << slotBits
	// A slot has entryBytes: the rank in its low rankBits, and the fingerprint above them.
	entryBytes, rankBits = 4, 12
	// unknown is worse than any rank.
	unknown = 1 << rankBits
)

// BuildTable returns the table of a vocabulary, given in order of rank.
func BuildTable(words []string) []byte {
	out := make([]byte, entryBytes*slots)
	for rank, word := range words {
		slot, fingerprint := hash(word)
		for binary.LittleEndian.Uint32(out[entryBytes*slot:]) != 0 {
			slot = (slot + 1) % slots
		}
		binary.LittleEndian.PutUint32(out[entryBytes*slot:], fingerprint<<rankBits|uint32(rank/(slots/unknown)))
	}
	return out
}

// rankOf returns the rounded rank of a token, or unknown if the text is none.
func rankOf(text string) uint32 {
	slot, fingerprint := hash(text)
	for ; ; slot = (slot + 1) % slots {
		entry := binary.LittleEndian.Uint32([]byte(table[entryBytes*slot:][:entryBytes]))
		if entry == 0 {
			return unknown
		}
		if entry>>rankBits == fingerprint {
			return entry % unknown
		}
	}
}

// hash is FNV-1a with a final mix. The fingerprint is never zero, which marks an empty slot.
func hash(text string) (slot, fingerprint uint32) {
	const fnvStart, fnvPrime, golden = 14695981039346656037, 1099511628211, 0x9e3779b97f4a7c15
	h := uint64(fnvStart)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * fnvPrime
	}
	h = (h ^ h>>32) * golden
	// The top bits give the slot, and those below them the fingerprint.
	return uint32(h >> (64 - slotBits)), max(uint32(h>>(32-slotBits))>>rankBits, 1)
}
