package redact

import (
	"strings"

	"ckpt/internal/redact/wordrank"
)

// The ranks from which a word is taken to be no ordinary one.
const (
	// uncommon is past the words that sentences about software are made of.
	uncommon = 30
	// rare is past the most used words of other languages too.
	rare = 50
)

// rareWord reports whether a value is a word that is more likely chosen as a password than said about one.
func rareWord(value string, from int) bool {
	return len(value) >= 6 && letter.all(value) && plainPassword(value) && wordrank.Of(value) >= from &&
		wordrank.Of(strings.TrimSuffix(value, "s")) >= from
}

// derived reports whether a word is a common one with a prefix, such as "insecure".
func derived(word string) bool {
	for prefix := range strings.FieldsSeq("in ir un non over re mis dis") {
		if stem, found := strings.CutPrefix(word, prefix); found && len(stem) > 4 && wordrank.Of(stem) < uncommon {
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
