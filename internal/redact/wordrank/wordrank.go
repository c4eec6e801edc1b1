// Package wordrank says how common a word is, in many languages.
package wordrank

import (
	_ "embed"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// wordTable has the whole words of the o200k vocabulary, whose order is about that of their frequency in text of
// many languages. Each entry is 24 bits of a word's hash and its place in thousands, and they are sorted.
//
//go:generate go run ckpt/tools/vocabulary -words words.table
//go:embed words.table
var wordTable string

// Unknown is the place of a word that is not in the table.
const Unknown = 255

func wordKey(word string) uint32 { return crc32.ChecksumIEEE([]byte(strings.ToLower(word))) << 8 }

// Of returns a word's place among the words of all languages, in thousands.
func Of(word string) int {
	key := wordKey(word)
	entry := func(i int) uint32 { return binary.BigEndian.Uint32([]byte(wordTable[4*i : 4*i+4])) }
	size := len(wordTable) / 4
	if i := sort.Search(size, func(i int) bool { return entry(i) >= key }); i < size && entry(i)-key < Unknown {
		return int(entry(i) - key)
	}
	return Unknown
}

// BuildTable makes the table that this package embeds from a tokenizer's vocabulary, in order.
func BuildTable(tokens []string) (table []byte) {
	var entries []uint32
	for i, token := range tokens {
		if word, whole := strings.CutPrefix(token, " "); whole && len(word) > 3 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			entries = append(entries, wordKey(word)|uint32(i/1000))
		}
	}
	slices.Sort(entries)
	for _, entry := range slices.CompactFunc(entries, func(a, b uint32) bool { return a>>8 == b>>8 }) {
		table = binary.BigEndian.AppendUint32(table, entry)
	}
	return table
}
