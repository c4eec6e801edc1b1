package redact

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

// The places in that order, in thousands, from which a word is taken to be no ordinary one.
const (
	// uncommon is past the words that sentences about software are made of.
	uncommon = 30
	// rare is past the most used words of other languages too.
	rare = 50
	// unknown is past all of them.
	unknown = 255
)

func wordKey(word string) uint32 { return crc32.ChecksumIEEE([]byte(strings.ToLower(word))) << 8 }

// rarity returns a word's place among the words of all languages, in thousands.
func rarity(word string) int {
	key := wordKey(word)
	entry := func(i int) uint32 { return binary.BigEndian.Uint32([]byte(wordTable[4*i : 4*i+4])) }
	size := len(wordTable) / 4
	if i := sort.Search(size, func(i int) bool { return entry(i) >= key }); i < size && entry(i)-key < unknown {
		return int(entry(i) - key)
	}
	return unknown
}

// BuildWordTable makes the table that this package embeds from a tokenizer's vocabulary, in order.
func BuildWordTable(tokens []string) (table []byte) {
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

// rareWord reports whether a value is a word that is more likely chosen as a password than said about one.
func rareWord(value string, from int) bool {
	return len(value) >= 6 && letter.all(value) && plainPassword(value) && rarity(value) >= from &&
		rarity(strings.TrimSuffix(value, "s")) >= from
}

// derived reports whether a word is a common one with a prefix, such as "insecure".
func derived(word string) bool {
	for prefix := range strings.FieldsSeq("in ir un non over re mis dis") {
		if stem, found := strings.CutPrefix(word, prefix); found && len(stem) > 4 && rarity(stem) < uncommon {
			return true
		}
	}
	return false
}

// chosen reports whether a value that stands where a password does can be one.
func chosen(value string) bool { return madeUp(value) || rareWord(value, uncommon) }

// foreignState recognises what other languages in Latin letters say of a password: most is a participle or an adjective.
func foreignState(word string) bool {
	const states = " falsch richtig korrekt abgelaufen vergessen sicher unsicher schwach gleich bekannt unbekannt optional eingeben speichern " +
		"incorrecta correcta segura nueva errata corretta scaduta sbagliata incorreta correta fraca faible requis manquant valide invalide " +
		"correct incorrect verkeerd onjuist verlopen vereist verplicht felaktigt salah "
	return listed(states, word) || hasPrefixFold(word, "ge") || endsInOneOf(word, "ada ado ida ido ata ato oria oire atif lich ig iert setzen owe ane")
}

// namesPart recognises the nouns that "password" qualifies in talk about software: "the password hasher".
func namesPart(word string) bool {
	return endsInOneOf(word, "ator izer hasher checker helper handler matcher picker meter box field fill flow regex policy hash hashes "+
		"ness ity ment ance ence sion match toggle modal tooltip entropy expiry endpoint schema lookup reuse")
}

func endsInOneOf(word, endings string) bool {
	for ending := range strings.FieldsSeq(endings) {
		if hasSuffixFold(word, ending) {
			return true
		}
	}
	return false
}
