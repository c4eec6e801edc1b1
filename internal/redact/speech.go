package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// noun is a word for a secret, in a sentence.
type noun struct {
	kind nameKind
	// foreign says that it is not English, so that the words after it are not known.
	foreign bool
	// otherScript says that it is not in Latin letters, so that a word which is stands out.
	otherScript bool
	// loose says that it has other meanings, and digits that its value is a number.
	loose, digits bool
}

const (
	// links join a noun to its value, in the languages whose nouns are known. adverbs may follow them.
	links = " is it's was to be being ist lautet war auf es era será a est sera en para naar till sind é è e' c'est для это на jest to je är er on adalah là هي هو הוא היא είναι este "
	// linkRunes do so in scripts without spaces.
	linkRunes = ":：=→—–是为為成はをが는은이가คือ"
	adverbs   = " now still just simply currently actually probably here below follows this as set changed reset been literally " +
		"übrigens sigue toujours ancora btw " +
		"jetzt nun ahora maintenant agora ora теперь такой "
	// openers may stand first between an English noun and its link.
	openers = " for of on in at from should will would might could must has i we you that here below ist es est lautet é è для от de del du do da für "
	// states are what sentences say of a password, other than its value. Most other such words have a telling ending.
	states = " wrong right correct blank weak strong short long simple secure safe secret private public plain plaintext sent set kept known " +
		"unknown lost gone there here same fine okay good bad valid stale random unique present absent ready shown hidden given taken read " +
		"written above below needed mandatory necessary different identical unchanged visible sensitive temporary broken forgotten chosen " +
		"database login account password secrets email users admins everyone nothing something plaintext cleartext bcrypt scrypt argon " +
		"continue proceed unlock connect authenticate change update reset verify confirm check match disk file vault clipboard logs " +
		"approve reject decline cancel retry resume revert rebase deploy rotate commit thanks whatever dunno placeholder keychain keyring " +
		"underway fallback sqlite mysql mongodb redis docker kubernetes dotenv github gitlab firebase supabase keycloak bitwarden terraform ansible "
	// maxGap is how many words, and maxGapBytes how many bytes, may part a noun from its value.
	maxGap      = 8
	maxGapBytes = 100
)

// mention is how a value stands to its noun.
type mention struct {
	noun
	// linked says that a verb or a colon joins them, and near that at most such words are between.
	linked, near bool
	// toward says that the link is "to", which as often starts a verb.
	toward bool
	// doubtful says that the link may be of something else.
	doubtful bool
	// account says that the line names a login too.
	account bool
}

// spoken finds a secret that a sentence gives away: "the password for staging is hunter2", "mein Passwort: x".
// With no syntax to go by, the value must be quoted, look like no word, or end the sentence.
func (s *scanner) spoken(n noun, start, end int) {
	if oneOf(s.byteAt(start-1), "-$") || s.byteAt(start) == '-' || !n.foreign && (oneOf(s.byteAt(end), "(/[") || s.byteAt(end) == '.' && s.byteAt(end+1) > ' ') {
		return // It is an option or code.
	}
	p := mention{noun: n, near: true, account: n.kind == passwordName && s.namesAccount(start)}
	if n.kind >= secretName && !n.loose && !n.digits {
		s.spokenBefore(n.kind, start, end)
		s.tableColumn(start, end)
	}
	s.spokenAfter(p, start, end)
	if !n.loose && !n.digits {
		s.nearby(n.kind, start, end)
	}
	if s.mentioned = max(s.mentioned, aKey); n.kind == passwordName && (!n.loose || s.byteAt(end) == ':') {
		s.mentioned = aPassword
	}
}

// spokenAfter goes from a noun to its value, word by word.
func (s *scanner) spokenAfter(p mention, start, end int) {
	n := p.noun
	for i, words := end, 0; words <= maxGap && i-end < maxGapBytes; {
		i = blank.skip(s.text, i)
		r, size := utf8.DecodeRuneInString(s.text[i:])
		switch {
		case (r == '。' || r == '.') && s.byteAt(i+size) == '\n':
			i += size
			continue
		case i == len(s.text), strings.ContainsRune("。！？;|{}", r):
			return
		case r == '\n':
			s.afterLineEnd(p, start, i)
			return
		case r == ',' && !n.foreign:
			p.linked, p.near, p.doubtful, i = false, false, true, i+1
			continue
		case r == '=' && !n.foreign && (words == 0 && !strings.EqualFold(s.text[start:end], "pw") || p.doubtful):
			return // An assignment has a rule of its own.
		case strings.ContainsRune(linkRunes, r), r == '-' && oneOf(s.byteAt(i+1), " >"), strings.HasPrefix(s.text[i:], "'s "):
			p.linked, i = true, i+size
			if r == '-' || r == '\'' {
				i++
			}
			continue
		case oneOf(s.text[i], "*()"), i == end && oneOf(s.text[i], "`\"'"), size > 2 && !strings.ContainsRune(openingQuotes, r):
			p.near, i = p.near && (size == 1 || !unicode.IsLetter(r) || p.linked), i+size
			continue
		}
		value := s.spokenValue(i)
		next := blank.skip(s.text, value.after)
		value.beforeLink = listed(" for on in at and if but when please ", s.text[next:letter.skip(s.text, next)])
		if p.holds(value, s.endsClause(value.after)) {
			s.addValue(n.kind.rule(), value.start, value.text)
			return
		}
		if !p.passOver(value.text, words) || oneOf(s.byteAt(value.after), ".?!") && s.byteAt(value.after+1) != '\n' {
			return
		}
		i, words = max(value.after, i+size), words+1
	}
}

// afterLineEnd looks on the next line, if the line of the noun at start announces a value.
func (s *scanner) afterLineEnd(p mention, start, i int) {
	if p.linked || p.near && s.startsLine(start) || p.foreign || p.kind == secretName {
		s.nextLine(p, i)
	} else if p.doubtful = true; p.kind == passwordName && s.startsLine(start) {
		s.nextLine(p, i) // "Temporary password from IT"
	}
}

// passOver takes a word that is not the value, and reports whether the value can still follow.
func (p *mention) passOver(word string, before int) bool {
	switch {
	case listed(links, word) && (p.foreign || len(word) > 1 && !strings.EqualFold(word, "on") || !lower.any(word)):
		p.linked, p.toward = true, word == "to"
	case listed(adverbs, word):
	case p.foreign:
		p.linked, p.near = false, false
	case p.linked && before > 0 && listed(" the my our a ", word):
		p.linked, p.near = false, false // "the password to the database is"
	case p.linked && p.toward:
		p.linked, p.near, p.doubtful = false, false, true // "the code to unlock it is"
	case p.linked:
		return false
	case p.near && !listed(openers, word):
		// The noun may only qualify the next, as in "password field".
		p.near, p.doubtful = false, true
	default:
		p.near = false
	}
	return true
}

// holds judges a value by how surely the words before it announce one.
func (p mention) holds(v spokenValue, last bool) bool {
	text, sure := v.text, p.linked || p.near
	switch {
	case !sure && !p.foreign, len(text) < 4, placeholder(text), isPath(text), technical(text), !v.quoted && (isCall(text) || text[0] == '[' || strings.Contains(text, "'")):
		return false
	case p.doubtful && (v.afterColon || p.toward || p.kind < secretName || p.loose || !madeUp(text) && (!last || !rareWord(text, rare))):
		return false
	case p.digits:
		return digit.all(text) && len(text) <= 8 && p.linked && last
	case p.kind == hintName:
		return p.linked && len(text) >= 20 && anyToken.all(text) && random(text) && !isUUID(text)
	case p.kind != passwordName:
		return generated(text) && (anyToken | percentColon).all(text) && (len(text) >= minRandom && (random(text) || !hasWords(text)) && (sure || !isUUID(text)) || p.linked && p.kind == secretName)
	case p.loose && !p.account:
		return madeUp(text) && (p.linked || last && (upper.any(text) || looksLikePassword(text))) || p.linked && p.near && last && !p.toward && rareWord(text, rare)
	case madeUp(text):
		return sure || !(lower | digit | hyphen).all(text) || !hyphen.any(text)
	case !sure:
		return p.otherScript && rareWord(text, uncommon)
	case digit.all(text):
		return last || len(text) > 4
	case v.quoted:
		return (p.linked || p.account || !blank.any(text)) && passwordName.holdsQuoted(text) && !listed(states, text)
	}
	return p.holdsWord(v, last)
}

// holdsWord judges a plain word. The rarer it is, the less surely it needs to be announced.
func (p mention) holdsWord(v spokenValue, last bool) bool {
	text := v.text
	switch {
	case p.foreign && !p.otherScript && !v.afterColon && foreignState(text):
		return false
	case rareWord(text, uncommon) && (p.linked && !p.toward && (last || p.near || p.otherScript) || p.near && (p.otherScript || p.account)),
		rareWord(text, rare) && (p.linked || (last || v.beforeLink) && !namesPart(text)):
		return true
	}
	return last && (p.account && p.near || p.linked && (!p.foreign || p.near && v.afterColon) && (p.near || !v.afterColon) && !p.loose && !p.toward) && plainPassword(text)
}

// madeUp reports whether a value looks like a password, and like no word, name or address.
func madeUp(value string) bool {
	if blank.any(value) || len(value) < 6 || strings.Contains(value, "://") || isEmail(value) || isFileName(value) {
		return false
	}
	symbols := strings.ContainsAny(value[1:len(value)-1], "!#$%^&*+~@") && letter.any(value)
	return generated(value) || symbols || numbered(value) || upper.any(value) && lower.any(value) && digit.has(value[len(value)-1])
}

// numbered accepts one word joined to a long number, as in "mistral_7420", which a name seldom is.
func numbered(value string) bool {
	name := letter.skip(value, 0)
	number := digit.skip(value, name+1)
	return name >= 4 && number >= name+4 && value[name] == '_' && len(value) <= number+2 && !mentionsSecret(value)
}

func isEmail(value string) bool {
	_, host, _ := strings.Cut(value, "@")
	return isFileName(host)
}

// isFileName accepts a name with an extension, and a line number after it.
func isFileName(value string) bool {
	value = strings.TrimRight(value, "0123456789:-")
	extension := lower.skipBack(value, len(value))
	return extension > 1 && extension < len(value) && len(value)-extension <= 4 && value[extension-1] == '.' && anyToken.all(value)
}

func isUUID(value string) bool {
	return len(value) == 36 && (hex | hyphen).all(value) && value[8] == '-'
}

// plainPassword reports whether a word can be a password rather than something said about one.
func plainPassword(value string) bool {
	if len(value) < 5 || !(urlSafe).all(value) || listed(states, value) || listed(keywords, value) || listed(prose, value) ||
		mentionsSecret(value) || underscore.any(value) || upper.any(value[1:]) && !digit.any(value) {
		return false
	}
	return !derived(value) && !endsInOneOf(value, "ed ing ly ble ive al less ful ous tion ent only side")
}

const openingQuotes, closingQuotes = "\"'`“‘«„「『", "\"'`”’»“」』"

// spokenValue is a word, or a text in quotes, that may be a secret.
type spokenValue struct {
	text string
	// after is where the sentence goes on.
	start, after       int
	quoted, afterColon bool
	// beforeLink says that a word such as "for" or "and" follows, so that it qualifies no noun.
	beforeLink bool
}

func (s *scanner) spokenValue(i int) spokenValue {
	v := spokenValue{start: i}
	before := strings.TrimRight(s.text[max(0, i-8):i], " *")
	v.afterColon = strings.HasSuffix(before, ":") || strings.HasSuffix(before, "：") || strings.HasSuffix(before, "是") || strings.HasSuffix(before, "为")
	rest := s.text[i:min(len(s.text), i+judged)]
	if r, size := utf8.DecodeRuneInString(rest); strings.ContainsRune(openingQuotes, r) {
		closing := []rune(closingQuotes)[utf8.RuneCountInString(openingQuotes[:strings.IndexRune(openingQuotes, r)])]
		line, _, _ := strings.Cut(rest[size:min(len(rest), size+judged)], "\n")
		if text, _, closed := strings.Cut(line, string(closing)); closed && (r == '«' || !strings.HasPrefix(text, " ")) {
			// What is in backticks is as often a name as a value.
			v.text, v.quoted, v.after = strings.TrimSpace(text), r != '`', i+size+len(text)+utf8.RuneLen(closing)
			v.start = i + size + strings.Index(text, v.text)
			return v
		}
		v.start = i + size
		rest = s.text[v.start:min(len(s.text), v.start+judged)]
	}
	end := strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' || r > 0x7FF || strings.ContainsRune("\"`\\»", r) })
	if end < 0 {
		end = len(rest)
	}
	if v.text = rest[:end]; end < judged {
		v.text = strings.TrimRight(v.text, ",;.:?)]}*'")
	}
	v.after = v.start + len(v.text)
	return v
}

// endsClause reports whether a value that reaches to i is the last word of its clause.
func (s *scanner) endsClause(i int) bool {
	rest := strings.TrimLeft(s.text[i:min(len(s.text), i+16)], " *")
	r, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || strings.ContainsRune("\n,;)(，。", r) || (r == '.' || r == '?') && (len(rest) == 1 || rest[1] <= ' ')
}

// startsLine reports whether at most two words and some markup come before i on its line.
func (s *scanner) startsLine(i int) bool {
	before := s.text[max(0, i-40):i]
	line := strings.LastIndexByte(before, '\n')
	return (line >= 0 || i <= 40) && len(strings.Fields(strings.Trim(before[line+1:], "#*- "))) <= 2
}

// namesAccount reports whether a word for a login comes shortly before i on its line.
func (s *scanner) namesAccount(i int) bool {
	before := s.text[max(0, i-60):i]
	words := strings.Fields(before[strings.LastIndexByte(before, '\n')+1:])
	for n := len(words) - 2; n >= max(0, len(words)-4); n-- {
		// The word after it is the account's name, and then only a comma or "and" may follow.
		if listed(" login user username usuario utilisateur benutzer логин ", strings.TrimRight(words[n], ":")) {
			rest := words[n+1:]
			return !listed(prose+"can has the a ", rest[0]) && (len(rest) == 1 || len(rest) == 2 && listed(" and with / - y et und и ", rest[1]))
		}
	}
	return false
}

// nextLine finds a secret that stands alone on the line after the one that announces it, which ends at i.
func (s *scanner) nextLine(p mention, i int) {
	for range 4 {
		if i >= len(s.text) {
			return
		}
		line := s.line(i + 1)
		text := strings.TrimLeft(line, " \t>")
		if text == "" || strings.HasPrefix(text, "```") {
			i += 1 + len(line)
			continue
		}
		v := s.spokenValue(i + 1 + len(line) - len(strings.TrimPrefix(text, "- ")))
		name, _, _ := strings.Cut(strings.TrimRight(v.text, "="), "=")
		alone := (len(v.text) == judged || strings.Trim(s.line(v.after), " .") == "") && (name == strings.TrimRight(v.text, "=") || !identifier(name))
		if p.linked, p.near, v.quoted = true, true, false; alone && p.holds(v, p.doubtful) {
			s.addValue(p.kind.rule(), v.start, v.text)
		}
		return
	}
}

// spokenBefore finds the value in "use x as the password" and "x is my password", for a noun at i.
func (s *scanner) spokenBefore(kind nameKind, i, end int) {
	from := max(0, i-judged/2)
	before := s.text[from:i]
	for _, link := range [...]string{" as ", " is ", " for the ", " als ", " como ", " comme "} {
		at := strings.LastIndex(before, link)
		if at < 0 || len(strings.Fields(before[at+len(link):])) > 2 || strings.ContainsAny(before[at:], "\n.,") {
			continue
		}
		v := s.spokenValue(from + strings.LastIndexAny(before[:at], " \n\t") + 1)
		// A rare word may as well be a library: "use passlib for the password".
		word := kind == passwordName && rareWord(v.text, uncommon) && link != " for the " && (s.endsClause(end) || s.follows(i, " my ") || hasPrefixFold(s.text[end:], " for "))
		if (madeUp(v.text) || word) && !technical(v.text) && !isPath(v.text) && !placeholder(v.text) {
			s.add("password", v.start, v.start+len(v.text))
		}
	}
}

// seedPhrase finds the twelve or more words from which a wallet's keys are made.
func (s *scanner) seedPhrase(end int) {
	start := end + len(s.text[end:]) - len(strings.TrimLeft(strings.TrimPrefix(s.text[end:], " is"), ":= \n\"'`"))
	text := s.text[start:min(len(s.text), start+judged)]
	text = strings.TrimSpace(text[:(lower|blank).skip(text, 0)])
	words := strings.Fields(text)
	for _, word := range words {
		if len(word) < 3 || len(word) > 8 || listed(" the and for with ", word) {
			return
		}
	}
	if len(words) >= 12 {
		s.add("password", start, start+len(text))
	}
}

// technical recognizes the terms with digits that sentences about secrets use: "the password is base64-encoded".
func technical(value string) bool {
	for _, term := range []string{"base64", "base32", "sha", "md5", "uint", "utf", "argon2", "argon2id", "pbkdf2", "aes", "rsa", "oauth2", "ed25519", "x509"} {
		if hasPrefixFold(value, term) && !letter.any(value[len(term):min(len(value), len(term)+1)]) && !random(value[len(term):]) {
			return true
		}
	}
	number := digit.skip(value, 0)
	return number > 0 && strings.HasPrefix(value[number:], "-") && (lower | hyphen).all(value[number:])
}

// follows reports whether the word before i is a listed one.
func (s *scanner) follows(i int, list string) bool {
	end := blank.skipBack(s.text, i)
	return listed(list, s.text[max(0, end-maxCue):end][strings.LastIndexAny(s.text[max(0, end-maxCue):end], " \n")+1:])
}
