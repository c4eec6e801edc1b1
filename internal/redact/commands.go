package redact

import (
	"slices"
	"strings"
)

// usage says where a program takes a secret, other than in an option that is named for one.
type usage struct {
	// when lists words of which the command must have one.
	when string
	// options take a secret. With attached, only as part of their own word: a separate word is something else.
	options  string
	attached bool
	// pairs are options that take a name, one of the separators, and a secret.
	pairs, separators string
	// operands is the least number of operands, the program included, of which the last is a secret.
	operands int
}

func usageOf(program string) (usage, bool) {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlsh", "mysqlimport", "mysqlcheck", "mysqlshow", "mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za", "rar", "unrar":
		return usage{options: "-p", attached: true}, true
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "rabbitmqadmin",
		"useradd", "usermod", "xfreerdp", "rdesktop", "twine", "couchbase-cli", "login", "unlock-keychain", "create-keychain":
		return usage{options: "-p"}, true
	case "redis-cli", "valkey-cli", "keydb-cli", "redis-benchmark":
		return usage{options: "-a"}, true
	case "sqlcmd", "osql", "bcp", "isql", "tsql", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub": //nolint:misspell // A program's name.
		return usage{options: "-P"}, true
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "add-generic-password", "add-internet-password":
		return usage{options: "-w"}, true
	case "ldappasswd", "slappasswd":
		return usage{options: "-w -s -a"}, true
	case "ssh-keygen":
		return usage{options: "-N -P"}, true
	case "keytool", "jarsigner":
		return usage{options: "-storepass -keypass -srcstorepass -deststorepass"}, true
	case "openssl":
		return usage{options: "-k -K -hmac"}, true
	case "snmpwalk", "snmpget":
		return usage{options: "-A -X -c"}, true
	case "curl", "wget", "http", "https", "xh", "etcdctl":
		return usage{pairs: "-u --user --proxy-user -U -a --auth", separators: ":"}, true
	case "smbclient", "rpcclient", "lftp":
		return usage{pairs: "-U -u", separators: "%,"}, true
	case "htpasswd":
		return usage{when: " -b -nb -bn -bc -cb -bB -Bb -nbB -Bbn -bnB -Bbc -cbB -bcB ", operands: 3}, true
	case "mosquitto_passwd": //nolint:misspell // A program's name.
		return usage{when: " -b ", operands: 4}, true
	case "rabbitmqctl":
		return usage{when: " add_user change_password authenticate_user ", operands: 4}, true
	case "wpa_passphrase":
		return usage{operands: 3}, true
	case "net":
		return usage{when: " /add /ADD /domain /user ", operands: 4}, true
	case "mc":
		return usage{when: " alias ", operands: 7}, true
	case "convertto-securestring":
		return usage{when: " -AsPlainText ", operands: 2}, true
	}
	return usage{}, false
}

// program finds the secrets in a command that starts with the given word.
func (s *scanner) program(name string, at int) {
	switch name {
	case "echo", "printf", "yes":
		s.piped(at)
	case "sshpass":
		// Its options end where those of the program that it runs begin.
		c, _ := s.command(at)
		s.secretWords(c[:min(len(c), 3)].values("-p"))
	case "sqlplus", "expdp", "impdp":
		if c, _ := s.command(at); len(c.operands()) > 1 {
			login := c.operands()[1]
			login.text, _, _ = strings.Cut(login.text, "@")
			s.after(login, "/")
		}
	case "setuser":
		c, _ := s.command(at)
		for _, w := range c {
			if strings.HasPrefix(w.text, ">") {
				s.secretWord(w.from(1))
			}
		}
	case "set", "setx", "setenv", "config", "env":
		s.setting(at)
	case "secret", "secrets", "user-secrets", "secretsmanager", "ssm", "kv", "pulumi":
		c, _ := s.command(at)
		s.storedSecret(c)
	default:
		if u, known := usageOf(name); known {
			c, _ := s.command(at)
			s.used(c, u)
		}
	}
}

func (s *scanner) secretWords(words command) {
	for _, w := range words {
		s.secretWord(w)
	}
}

func (s *scanner) used(c command, u usage) {
	if u.when != "" && !c.has(u.when) {
		return
	}
	for _, w := range c.values(u.options) {
		option := w.start - len("-p")
		if w.quoted {
			option--
		}
		attached := s.byteAt(option) == '-' && s.byteAt(option-1) == ' '
		if attached {
			if s.attached == nil {
				s.attached = map[int]bool{}
			}
			s.attached[option] = true
		}
		if attached || !u.attached {
			s.secretWord(w)
		}
	}
	for _, w := range c.values(u.pairs) {
		s.after(w, u.separators)
	}
	if operands := c.operands(); u.operands > 0 && len(operands) >= u.operands && len(operands) <= u.operands+1 {
		s.secretWord(operands[len(operands)-1])
	}
}

// setting finds the value in `config set NAME value`, `setx NAME value` and the like, if NAME is a secret's.
func (s *scanner) setting(at int) {
	c, _ := s.command(at)
	operands := c.operands()
	if len(operands) != 3 {
		return
	}
	name, value := operands[1].text, operands[2]
	if kind := classify(name); kind != plainName && !lower.all(name) && kind.holdsQuoted(value.text) || kind >= tokenName && generated(value.text) {
		s.secretWord(value)
	}
}

// storesSecret reports whether a command, from its word for secrets on, puts one into a vault.
func (c command) storesSecret() bool {
	if len(c) < 2 {
		return false
	}
	switch c[0].text {
	case "ssm":
		return c.has(" SecureString --type=SecureString ")
	case "pulumi":
		return c.has(" --secret ")
	}
	return c[1:min(len(c), 3)].has(" set put create add edit update generic create-secret put-secret-value update-secret ")
}

// storedSecret finds the value that a command puts into a vault, whatever name it gets there.
func (s *scanner) storedSecret(c command) {
	if !c.storesSecret() {
		return
	}
	given := c.values("--body -b --value --secret-string --string-value --data --text")
	s.secretWords(given)
	for _, w := range c.values("--from-literal") {
		s.after(w, "=")
	}
	operands := c.operands()
	for _, w := range operands {
		if name := dotted.skip(w.text, 0); name > 0 && strings.HasPrefix(w.text[name:], "=") && !slices.Contains(given, w) {
			s.after(w, "=")
		}
	}
	// In `secrets set NAME value`, the name tells the command from a sentence.
	if n := len(operands); n >= 4 && operands[n-3].text == "set" && c[len(c)-1] == operands[n-1] && !strings.Contains(operands[n-1].text, "=") &&
		(c[0].text == "pulumi" || !lower.all(operands[n-2].text) && c[len(c)-2] == operands[n-2]) {
		s.secretWord(operands[n-1])
	}
}

// readsSecret reports whether a command takes a secret on its standard input.
func (c command) readsSecret() bool {
	for i, w := range c {
		name, isOption := strings.CutPrefix(w.text, "--")
		switch rest := c[i:]; {
		case isOption && mentionsSecret(name) && (strings.Contains(name, "stdin") || strings.HasPrefix(name, "with-") || strings.Contains(name, "-fd")),
			i < 4 && listed(" passwd chpasswd smbpasswd htpasswd kinit cryptsetup su secret-tool login ", w.text),
			w.text == "sudo" && slices.ContainsFunc(rest[:min(len(rest), 5)], isSudoStdin),
			w.text == "env" && rest[:min(len(rest), 2)].has(" add "),
			w.text == "pass" && rest.has(" insert "),
			listed(" secret secrets ", w.text) && rest.storesSecret():
			return true
		}
	}
	return false
}

func isSudoStdin(w shellWord) bool {
	return w.text == "--stdin" || len(w.text) <= 4 && strings.HasPrefix(w.text, "-") && strings.Contains(w.text, "S")
}

// piped finds what echo or printf gives to a command that reads a secret, or writes to a file that is named for one.
func (s *scanner) piped(at int) {
	c, end := s.command(at)
	operands := c.operands()
	if len(operands) < 2 {
		return
	}
	if operands = operands[1:]; len(operands) > 1 && strings.Contains(operands[0].text, "%") {
		operands = operands[1:]
	}
	if s.byteAt(end) == '|' {
		next, _ := s.command(end + 1)
		for _, w := range operands {
			if next.readsSecret() {
				s.input(w, next)
			} else if next.has(" base64 ") && !blank.any(w.text) {
				s.after(w, ":") // A login, on its way into an Authorization header.
			}
		}
	} else if file := c[len(c)-1].text; len(operands) == 1 && len(c) > 2 && strings.Contains(s.text[operands[0].start:end], ">") {
		if file = file[strings.LastIndexByte(file, '/')+1:]; mentionsSecret(file) && generated(operands[0].text) && !strings.Contains(operands[0].text, "=") {
			s.secretWord(operands[0])
		}
	}
}

func (s *scanner) input(w shellWord, reader command) {
	if reader.has(" chpasswd ") {
		s.after(w, ":")
	} else {
		s.secretWord(w)
	}
}

// hereText finds the here-string or here-document of a command that reads a secret.
func (s *scanner) hereText(at int) {
	reader, _ := s.command(s.commandStart(at))
	if !reader.readsSecret() {
		return
	}
	if s.byteAt(at+2) == '<' {
		if text, _ := s.command(at + len("<<<")); len(text) > 0 {
			s.input(text[0], reader)
		}
		return
	}
	// Only the first line is the secret; sudo, for one, passes on the rest.
	if start := at + len(s.line(at)) + 1; start < len(s.text) {
		s.input(shellWord{s.line(start), start, true}, reader)
	}
}
