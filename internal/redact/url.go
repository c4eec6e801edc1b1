package redact

import "strings"

// maxAuthority bounds the user, password and host of a URL together.
const maxAuthority = 2048

// webhooks are the addresses whose path is the credential.
var webhooks = []string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
	"discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "hooks.zapier.com/hooks/catch/",
	"api.telegram.org/bot", "outlook.office.com/webhook/", "webhook.office.com/webhookb2/",
}

// url finds the credentials in a URL whose authority begins at start.
func (s *scanner) url(start int) {
	rest := s.text[start:min(len(s.text), start+maxAuthority)]
	if end := strings.IndexAny(rest, " \t\n\"`<>\\"); end >= 0 {
		rest = rest[:end]
	}
	s.webhook(start, rest)
	host, _, _ := strings.Cut(rest, "/")
	user, _, hasPassword := strings.Cut(host, ":")
	at := strings.LastIndexByte(host, '@')
	if at < 0 && hasPassword && !strings.HasPrefix(host, "[") && !isPort(host[len(user)+1:]) {
		at = strings.IndexByte(rest, '@') // people leave a slash in a password unescaped
	}
	if at >= 0 && hasPassword {
		at += restOfPassword(rest[at+1:])
	}
	switch {
	case hasPassword && len(user) < at:
		if len(user) >= minRandom && random(user) {
			s.add("url-password", start, start+at)
		} else if !placeholder(rest[len(user)+1 : at]) {
			s.add("url-password", start+len(user)+1, start+at)
		}
	case at >= minRandom && random(rest[:at]):
		s.add("url-password", start, start+at)
	}
}

// restOfPassword returns how much further a password goes whose "@" was left unescaped too, given what follows that.
// A name with a dot or a port is the host, and a path's own "@" follows a slash.
func restOfPassword(after string) int {
	at := strings.LastIndexByte(after, '@')
	if host, _, _ := strings.Cut(after[:max(at, 0)], "/"); at <= 0 || after[at-1] == '/' || strings.ContainsAny(host, ".:") || host == "localhost" || strings.ContainsAny(after[:at], "?=") {
		return 0
	}
	return at + 1
}

// isPort accepts a number, or what stands for one, and any punctuation after it.
func isPort(text string) bool {
	end := digit.skip(text, 0)
	return placeholder(text) || end > 0 && !alnum.any(text[end:]) || text == "port"
}

func (s *scanner) webhook(start int, address string) {
	host, _, _ := strings.Cut(address, "/")
	for _, hook := range webhooks {
		hookHost, _, _ := strings.Cut(hook, "/")
		if !strings.HasSuffix(host, hookHost) || !strings.HasPrefix(address[len(host)-len(hookHost):], hook) {
			continue
		}
		path := start + len(host) - len(hookHost) + len(hook)
		end := (urlSafe | slashPlus | percentColon).skip(s.text, path)
		for s.byteAt(end) == '@' {
			end = (urlSafe | slashPlus).skip(s.text, end+1)
		}
		if end-path >= minRandom {
			s.add("webhook", path, end)
		}
	}
}

// passwordFile finds the password in a line of PostgreSQL's .pgpass, host:port:database:user:password, for the colon after the host.
func (s *scanner) passwordFile(at int) {
	if !oneOf(s.byteAt(at+1), "56*") {
		return
	}
	fields := strings.SplitN(s.line(at+1), ":", 4)
	isName := func(field string) bool {
		return field == "*" || field != "" && letter.has(field[0]) && dotted.all(field)
	}
	if len(fields) < 4 || !isName(fields[1]) || !isName(fields[2]) || fields[0] != "*" && (len(fields[0]) != 4 || fields[0][1:3] != "43") {
		return
	}
	start := at + len(fields[0]+fields[1]+fields[2]) + len(fields)
	if value := s.bareValue(start, false); chosen(value) && !placeholder(value) {
		s.add("password", start, start+len(value))
	}
}

// dataSource finds the password in the address of a MySQL driver, user:password@tcp(host).
func (s *scanner) dataSource(at int) {
	if !strings.HasPrefix(s.text[at:], "@tcp(") && !strings.HasPrefix(s.text[at:], "@unix(") {
		return
	}
	login := s.text[max(0, at-judged):at]
	_, password, _ := strings.Cut(login[strings.LastIndexAny(login, valueEnds)+1:], ":")
	if !placeholder(password) {
		s.add("url-password", at-len(password), at)
	}
}
