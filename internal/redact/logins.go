package redact

import (
	"strings"

	"ckpt/internal/redact/cmdline"
	"ckpt/internal/redact/wordrank"
)

// maxRow bounds the bytes of a row of values, and maxRows the rows of a table that are read.
const maxRow, maxRows = 1024, 40

// literal records the string that starts at i, if there is one, as a password.
func (s *scanner) literal(i int) bool {
	return i < len(s.text) && s.quoted(passwordName, i)
}

// identifiedBy finds the password in SQL's IDENTIFIED [WITH plugin] BY 'x'. Oracle's needs no quotes.
func (s *scanner) identifiedBy(end int) {
	for i, words := end, 0; words < 3; words++ {
		start := blank.skip(s.text, i)
		if i = word.skip(s.text, start); !strings.EqualFold(s.text[start:i], "by") {
			continue
		}
		start = blank.skip(s.text, i)
		before := strings.ToLower(s.text[max(0, end-judged):end])
		if statement := strings.Contains(before, "create user ") || strings.Contains(before, "alter user ") || strings.Contains(before, "grant ") ||
			upper.has(s.text[end-1]); !statement || s.literal(start) {
			return
		}
		if value := s.bareValue(start, false); !strings.EqualFold(value, "random") {
			s.secretWord(cmdline.Word{Text: value, Start: start})
		}
		return
	}
}

// passwordInCode finds the strings in setPassword("x"), PASSWORD('x') and SET PASSWORD FOR bob = 'x', for a name that ends at end.
func (s *scanner) passwordInCode(kind nameKind, start, end int) {
	name := s.text[start:end]
	switch {
	case kind < secretName:
	case s.byteAt(end) == '(' && (name == "PASSWORD" || hasPrefixFold(name, "set") || hasPrefixFold(name, "with") || hasPrefixFold(name, "hash") ||
		kind == passwordName && s.byteAt(start-1) == '.' && lower.all(name) && s.madeUpAt(end+1)):
		s.literal(end + 1)
	case hasPrefixFold(s.text[end:], " for ") && hasSuffixFold(strings.TrimRight(s.text[:start], " "), "set"):
		if equals := strings.Index(s.text[end:min(len(s.text), end+judged)], "="); equals >= 0 {
			s.literal(blank.skip(s.text, end+equals+1))
		}
	case kind == passwordName && oneOf(s.byteAt(end), `"'`):
		// A test that types into a field: fill("#password", "x") or get("#password").type("x").
		line := s.text[end:min(len(s.text), end+40)]
		for _, then := range [...]string{").type(", ").fill(", ").send_keys(", ").sendKeys(", ", ", ","} {
			if at := strings.Index(line, then); at > 0 && at <= 3 && s.madeUpAt(end+at+len(then)) {
				s.literal(end + at + len(then))
			}
		}
	}
}

func (s *scanner) madeUpAt(i int) bool {
	v := s.spokenValue(min(i, len(s.text)))
	return v.quoted && chosen(v.text)
}

// insertedRow finds the values for a column of passwords in INSERT INTO t (a, password) VALUES ('x', 'y').
func (s *scanner) insertedRow(start, end int) {
	before := strings.TrimRight(s.text[max(0, start-judged):start], " \n")
	open, row := strings.LastIndexByte(before, '('), strings.TrimLeft(s.text[end:min(len(s.text), end+maxRow)], " \n")
	if open < 0 || !strings.HasSuffix(before, ")") || !strings.HasPrefix(row, "(") {
		return
	}
	i := end + strings.IndexByte(s.text[end:], '(')
	for column := range strings.SplitSeq(before[open+1:len(before)-1], ",") {
		i = blank.skip(s.text, i+1)
		if kind := classify(strings.Trim(column, " \n\"`")); kind >= tokenName {
			if call := word.skip(s.text, i); s.byteAt(call) == '(' {
				i = call + 1 // crypt('x', ...)
			}
			s.quoted(kind, i)
		}
		for inString := false; i < len(s.text) && i < end+maxRow && (inString || s.text[i] != ','); i++ {
			inString = inString != (s.text[i] == '\'')
		}
		if s.byteAt(i) != ',' {
			return
		}
	}
}

// loginPair finds the password that follows an account's name: "login: bob / x", "log in as bob with x", login("bob", "x").
func (s *scanner) loginPair(cue string, start, end int) {
	if cue != "as" && cue != "with" && cue != "account" {
		s.mentioned = max(s.mentioned, aKey)
	}
	if before := strings.TrimRight(s.text[max(0, start-16):start], " "); (cue == "as" || cue == "with") && !hasSuffixFold(before, "login") &&
		!strings.HasSuffix(before, "og in") && !strings.HasSuffix(before, "ign in") && !strings.HasSuffix(before, "ed in") {
		return
	}
	i := end
	for limit := end + 8; i < limit && (oneOf(s.byteAt(i), " :=([*") || strings.HasPrefix(s.text[i:], "are ") || strings.HasPrefix(s.text[i:], "is ")); {
		i = max(i+1, letter.skip(s.text, i))
	}
	if i == end {
		return
	}
	if cue == "auth" && s.text[start:end] == "AUTH" || strings.Contains(s.text[cmdline.Start(s.text, start):start], "vault ") {
		if v := s.spokenValue(i); madeUp(v.text) && !strings.Contains(v.text, "=") {
			s.add("password", v.start, v.start+len(v.text))
		}
	}
	name := s.spokenValue(i)
	if (cue == "login" || cue == "auth") && len(name.text) >= 20 && urlSafe.all(name.text) && random(name.text) && !isUUID(name.text) {
		s.addValue("named-secret", name.start, name.text) // `cargo login KEY`
	}
	s.afterAccount(cue, name)
}

// afterAccount finds the password that is joined to an account's name, or follows it.
func (s *scanner) afterAccount(cue string, name spokenValue) {
	value := spokenValue{}
	if at := strings.IndexAny(name.text, ":/"); at > 0 && !strings.Contains(name.text, "//") {
		value.text, value.start = name.text[at+1:], name.start+at+1
		if name.text = name.text[:at]; strings.Contains(value.text, "/") {
			return
		}
	} else {
		for _, between := range [...]string{" / ", " : ", " with ", " and ", ", ", ","} {
			if strings.HasPrefix(s.text[name.after:], between) && (between[0] != ',' || name.quoted) {
				value = s.spokenValue(name.after + len(between))
				break
			}
		}
	}
	if (dotted.all(name.text) || isEmail(name.text)) && (madeUp(value.text) || rareWord(value.text, uncommon) && (name.quoted || isEmail(name.text) || strings.HasPrefix(s.text[name.after:], " / ") || cue == "as" || strings.HasPrefix(cue, "cred"))) && !technical(value.text) && !placeholder(value.text) && !isPath(value.text) {
		s.add("password", value.start, value.start+len(value.text))
	}
}

// listedSecrets finds the values in the rows below a line such as "Passwords:", for a noun that ends at end.
// Each row is a value, or an account and a value.
func (s *scanner) listedSecrets(noun string, end int) {
	const longestLead = 40
	switch noun {
	case "password", "passwords", "credentials", "creds", "logins", "secrets":
	default:
		return
	}
	lead := s.line(end)
	if len(lead) > longestLead || !strings.HasSuffix(strings.TrimRight(lead, " *"), ":") {
		return
	}
	row := end + len(lead) + 1
	for rows := 0; rows < maxRows && row < len(s.text); rows++ {
		line := s.line(row)
		words := strings.Fields(strings.TrimLeft(line, " \t-*•"))
		if len(words) == 0 || len(words) > 3 || len(words) == 3 && len(words[1]) > len("→") {
			return
		}
		v := s.spokenValue(row + strings.LastIndex(line, words[len(words)-1]))
		if !madeUp(v.text) || technical(v.text) || placeholder(v.text) || isPath(v.text) || strings.ContainsAny(v.text, "=:") {
			return
		}
		s.add("password", v.start, v.start+len(v.text))
		row += len(line) + 1
	}
}

// tableColumn finds the cells below a heading of a Markdown table, or else the cell beside it.
func (s *scanner) tableColumn(start, end int) {
	lineStart := strings.LastIndexByte(s.text[max(0, start-judged):start], '\n') + 1 + max(0, start-judged)
	if s.byteAt(lineStart) != '|' || s.byteAt(blank.skip(s.text, end)) != '|' {
		return
	}
	column, row := strings.Count(s.text[lineStart:start], "|"), lineStart+len(s.line(lineStart))+1
	if row >= len(s.text) || !strings.HasPrefix(strings.TrimLeft(s.line(row), "| :"), "-") {
		s.cell(lineStart, column+1)
		return
	}
	for rows := 0; rows < maxRows && s.byteAt(row) == '|'; rows++ {
		s.cell(row, column)
		row += len(s.line(row)) + 1
	}
}

func (s *scanner) cell(row, column int) {
	cells := strings.SplitAfter(s.line(row), "|")
	if column >= len(cells) {
		return
	}
	start := row + len(strings.Join(cells[:column], ""))
	if v := s.spokenValue(blank.skip(s.text, start)); (madeUp(v.text) || rareWord(v.text, wordrank.Unknown)) && !placeholder(v.text) && !technical(v.text) {
		s.add("password", v.start, v.start+len(v.text))
	}
}
