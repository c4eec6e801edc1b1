package redact

import (
	"hash/crc32"
	"slices"
	"strings"

	"ckpt/internal/redact/wordrank"
	"ckpt/internal/sys/printable"
)

const (
	// maxHandover is the longest message that is searched for secrets to remember, and maxGiven how many are.
	maxHandover = 8 << 10
	maxGiven    = 8
	// announcing is how much of a message's end can announce a secret, and maxReplyWords the longest reply that is
	// taken to hand one over.
	announcing    = 400
	maxReplyWords = 12
	// maxTypedWords is the longest message that is taken to be typed, and so to hold few ids.
	maxTypedWords = 40
)

// Conversation is what a session's earlier messages say about secrets in its later ones. It depends only on
// the messages that it was given, in order, so it can be stored between two of them.
type Conversation struct {
	// Announced is what the user has said is coming, and Asked what the agent's last message asks for.
	Announced awaited `json:"announced,omitempty"`
	Asked     awaited `json:"asked,omitempty"`
	// Given has the length and 20 bits of a hash of each of the last secrets that the user gave.
	Given []uint32 `json:"given,omitempty"`
}

type awaited uint8

const (
	nothing awaited = iota
	// aKey is any value that looks made up, and aPassword a plain word or a number too.
	aKey
	aPassword
	// aPhrase is even several words, as after the user's own "my passphrase:".
	aPhrase
)

// FromUser takes a message of the user's, before Clean. It hides a secret that was awaited or given before.
func (c *Conversation) FromUser(text string) string {
	wanted := max(c.Announced, c.Asked)
	if c.Asked = nothing; len(text) > maxHandover {
		c.Announced = nothing
		return c.Hide(text)
	}
	s := scanner{text: c.Hide(printable.Text(text))}
	words := len(strings.Fields(s.text))
	if wanted != nothing && words <= maxReplyWords {
		s.reply(wanted, words)
	} else if whole := strings.Trim(s.text, " \n`"); looksLikeKey(whole) { // Alone, it is of no use to a later reader in any case.
		s.add(secretName.rule(), strings.Index(s.text, whole), strings.Index(s.text, whole)+len(whole))
	}
	if words <= maxTypedWords && !strings.ContainsAny(s.text, "{}\t") {
		s.unnamed(announced(s.text) != nothing)
	}
	replied := merge(s.found)
	given := slices.Concat(replied, new(Redactor).scan(s.text))
	for _, f := range given {
		if value := s.text[f.Start:f.End]; f.Rule == passwordName.rule() || f.Rule == secretName.rule() {
			c.remember(value)
		}
	}
	switch next := announced(s.text); {
	case len(given) > 0:
		c.Announced = aKey // The next message may correct it.
	case next == aPassword && strings.HasSuffix(strings.TrimSpace(s.text), ":"):
		c.Announced = aPhrase
	case next != nothing || words > 4 || wanted == nothing:
		c.Announced = next
	default: // "One moment."
		c.Announced = max(wanted-1, aKey)
	}
	return replace(s.text, replied)
}

// FromAgent takes a message or a question of the agent's, which may ask for a secret or repeat one.
func (c *Conversation) FromAgent(text string) string {
	c.Asked = nothing
	for line := range strings.Lines(text[max(0, len(text)-announcing):]) {
		c.Asked = max(c.Asked, min(announced(line), asks(line)))
	}
	return c.Hide(text)
}

// asks returns the most that a line of the agent's can be waiting for. A plain word is taken for a password only after a request.
func asks(line string) awaited {
	const requests = " please need provide paste send enter give tell share type bitte favor veuillez пожалуйста "
	if strings.ContainsAny(line, "?？请") || strings.Contains(line, "ください") || slices.ContainsFunc(strings.Fields(line), func(word string) bool { return listed(requests, word) }) {
		return aPassword
	}
	return aKey
}

func announced(text string) awaited {
	s := scanner{text: text[max(0, len(text)-announcing):]}
	s.words()
	return s.mentioned
}

// reply finds the secret in a short message that follows its announcement.
func (s *scanner) reply(wanted awaited, words int) {
	whole := strings.Trim(s.text, " \t\n`\"'")
	ordinary := func(word string) bool { return len(word) < 4 || !lower.all(word) || wordrank.Of(word) < 3 }
	if wanted == aPhrase && words > 2 && !slices.ContainsFunc(strings.Fields(whole), ordinary) {
		start := strings.Index(s.text, whole)
		s.add(passwordName.rule(), start, start+len(whole))
	}
	for v := range s.values(0, len(s.text)) {
		text := v.text
		alone := strings.Trim(s.line(v.start)[len(text):], " `\"'.") == "" && (words <= 2 || s.byteAt(v.start-1) == '\n' || v.afterColon || s.follows(v.start, links+"/ "))
		switch {
		case placeholder(text), isPath(text), technical(text):
		case looksLikeKey(text), looksLikePassword(text),
			alone && madeUp(text) && !isReference(text),
			alone && wanted >= aPassword && (digit.all(text) && len(text) >= 4 && words == 1 || rareWord(text, uncommon) && (words == 1 || rareWord(text, rare) && !s.follows(v.start, " use skip check run "))):
			s.addValue(passwordName.rule(), v.start, text)
		}
	}
}

// unnamed finds, in a short message of the user's, what can hardly be anything but a password, and a key wherever
// it stands if the message speaks of secrets at all.
func (s *scanner) unnamed(mentioned bool) {
	for v := range s.values(0, len(s.text)) {
		name := strings.TrimRight(v.text, "0123456789")
		mixed := upper.any(v.text) && strings.ContainsAny(name, "!#$%^&*@") && !strings.HasSuffix(name, "#") // Not "Issue#12".
		if mixed && looksLikePassword(v.text) || mentioned && looksLikeKey(v.text) {
			s.addValue(passwordName.rule(), v.start, v.text)
		}
	}
}

// isReference recognises what a user also sends alone: a short commit id, a version, a ticket, a branch.
func isReference(value string) bool {
	name, number, _ := strings.Cut(value, "-")
	return hex.all(value) && len(value) <= 12 || (digit | dot).all(value[1:]) || upper.all(name) && digit.all(number) ||
		strings.ContainsAny(value, "/_") && anyToken.all(value) && hasWords(value) && !numbered(value)
}

func fingerprint(value string) uint32 {
	return uint32(len(value))<<20 | crc32.ChecksumIEEE([]byte(value))>>12
}

// remember leaves out what is too short or common to hide wherever it stands.
func (c *Conversation) remember(value string) {
	if len(value) >= 6 && len(value) < judged && wordrank.Of(value) >= uncommon && !slices.Contains(c.Given, fingerprint(value)) {
		c.Given = append(slices.Clone(c.Given[max(0, len(c.Given)-maxGiven+1):]), fingerprint(value))
	}
}

// Hide puts Mark in place of each secret that the user has given, as in a command in which the agent uses it.
func (c *Conversation) Hide(text string) string {
	s := scanner{text: text}
	if s.repeats(c.Given); len(s.found) == 0 {
		return text
	}
	return replace(text, merge(s.found))
}

// repeats finds the secrets that have these fingerprints.
func (s *scanner) repeats(fingerprints []uint32) {
	for _, given := range fingerprints {
		text, length := s.text, int(given>>20)
		for i := 0; i+length <= len(text); i++ {
			if !alnum.has(s.byteAt(i-1)) && text[i] > ' ' && text[i+length-1] > ' ' && !alnum.has(s.byteAt(i+length)) && fingerprint(text[i:i+length]) == given {
				s.add(passwordName.rule(), i, i+length)
			}
		}
	}
}
