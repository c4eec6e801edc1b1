package redact

import (
	"slices"
	"strings"

	"ckpt/internal/redact/cmdline"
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
		"useradd", "usermod", "rdesktop", "twine", "couchbase-cli", "login", "unlock-keychain", "create-keychain":
		return usage{options: "-p"}, true
	case "xfreerdp", "wfreerdp":
		return usage{options: "-p", pairs: "/p", separators: ":"}, true
	case "nuget":
		return usage{options: "-k -ApiKey"}, true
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
		c, _ := cmdline.At(s.text, at)
		s.secretWords(c[:min(len(c), 3)].Values("-p"))
	case "sqlplus", "expdp", "impdp":
		if c, _ := cmdline.At(s.text, at); len(c.Operands()) > 1 {
			login := c.Operands()[1]
			login.Text, _, _ = strings.Cut(login.Text, "@")
			s.after(login, "/")
		}
	case "setuser":
		c, _ := cmdline.At(s.text, at)
		for _, w := range c {
			if strings.HasPrefix(w.Text, ">") {
				s.secretWord(w.From(1))
			}
		}
	case "set", "setx", "setenv", "config", "env":
		s.setting(at)
	case "secret", "secrets", "user-secrets", "secretsmanager", "ssm", "kv", "pulumi":
		c, _ := cmdline.At(s.text, at)
		s.storedSecret(c)
	default:
		if u, known := usageOf(name); known {
			c, _ := cmdline.At(s.text, at)
			s.used(c, u)
		}
	}
}

func (s *scanner) secretWords(words cmdline.Command) {
	for _, w := range words {
		s.secretWord(w)
	}
}

func (s *scanner) used(c cmdline.Command, u usage) {
	if u.when != "" && !c.Has(u.when) {
		return
	}
	for _, w := range c.Values(u.options) {
		option := w.Start - len("-p")
		if w.Quoted {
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
	for _, w := range c.Values(u.pairs) {
		s.after(w, u.separators)
	}
	if operands := c.Operands(); u.operands > 0 && len(operands) >= u.operands && len(operands) <= u.operands+1 {
		s.secretWord(operands[len(operands)-1])
	}
}

// setting finds the value in `config set NAME value`, `setx NAME value` and the like, if NAME is a secret's.
func (s *scanner) setting(at int) {
	c, _ := cmdline.At(s.text, at)
	operands := c.Operands()
	if len(operands) != 3 {
		return
	}
	name, value := operands[1].Text, operands[2]
	if kind := classify(name); kind != plainName && !lower.all(name) && kind.holdsQuoted(value.Text) || kind >= tokenName && generated(value.Text) {
		s.secretWord(value)
	}
}

// storesSecret reports whether a command, from its word for secrets on, puts one into a vault.
func storesSecret(c cmdline.Command) bool {
	switch c[0].Text {
	case "ssm":
		return c.Has(" SecureString --type=SecureString ")
	case "pulumi":
		return c.Has(" --secret ")
	}
	return c[1:min(len(c), 3)].Has(" set put create add edit update generic create-secret put-secret-value update-secret ")
}

// storedSecret finds the value that a command puts into a vault, whatever name it gets there.
func (s *scanner) storedSecret(c cmdline.Command) {
	if !storesSecret(c) {
		return
	}
	given := c.Values("--body -b --value --secret-string --string-value --data --text")
	s.secretWords(given)
	for _, w := range c.Values("--from-literal") {
		s.after(w, "=")
	}
	operands := c.Operands()
	for _, w := range operands {
		if name := dotted.skip(w.Text, 0); name > 0 && strings.HasPrefix(w.Text[name:], "=") && !slices.Contains(given, w) {
			s.after(w, "=")
		}
	}
	// In `secrets set NAME value`, the name tells the command from a sentence.
	if n := len(operands); n >= 4 && operands[n-3].Text == "set" && c[len(c)-1] == operands[n-1] && !strings.Contains(operands[n-1].Text, "=") &&
		(c[0].Text == "pulumi" || !lower.all(operands[n-2].Text) && c[len(c)-2] == operands[n-2]) {
		s.secretWord(operands[n-1])
	}
}

// readsSecret reports whether a command takes a secret on its standard input.
func readsSecret(c cmdline.Command) bool {
	for i, w := range c {
		name, isOption := strings.CutPrefix(w.Text, "--")
		switch rest := c[i:]; {
		case isOption && mentionsSecret(name) && (strings.Contains(name, "stdin") || strings.HasPrefix(name, "with-") || strings.Contains(name, "-fd")),
			i < 4 && listed(" passwd chpasswd smbpasswd htpasswd kinit cryptsetup su secret-tool login ", w.Text),
			w.Text == "sudo" && slices.ContainsFunc(rest[:min(len(rest), 5)], isSudoStdin),
			w.Text == "env" && rest[:min(len(rest), 2)].Has(" add "),
			w.Text == "pass" && rest.Has(" insert "),
			listed(" secret secrets ", w.Text) && storesSecret(rest):
			return true
		}
	}
	return false
}

func isSudoStdin(w cmdline.Word) bool {
	return w.Text == "--stdin" || len(w.Text) <= 4 && strings.HasPrefix(w.Text, "-") && strings.Contains(w.Text, "S")
}

// piped finds what echo or printf gives to a command that reads a secret, or writes to a file that is named for one.
func (s *scanner) piped(at int) {
	c, end := cmdline.At(s.text, at)
	operands := c.Operands()[1:]
	if len(operands) > 1 && strings.Contains(operands[0].Text, "%") {
		operands = operands[1:]
	}
	if s.byteAt(end) == '|' {
		next, _ := cmdline.At(s.text, end+1)
		for _, w := range operands {
			if readsSecret(next) {
				s.input(w, next)
			} else if next.Has(" base64 ") && !blank.any(w.Text) {
				s.after(w, ":") // A login, on its way into an Authorization header.
			}
		}
	} else if file := c[len(c)-1].Text; len(operands) == 1 && len(c) > 2 && strings.Contains(s.text[operands[0].Start:end], ">") {
		if file = file[strings.LastIndexByte(file, '/')+1:]; mentionsSecret(file) && generated(operands[0].Text) && !strings.Contains(operands[0].Text, "=") {
			s.secretWord(operands[0])
		}
	}
}

func (s *scanner) input(w cmdline.Word, reader cmdline.Command) {
	if reader.Has(" chpasswd ") {
		s.after(w, ":")
	} else {
		s.secretWord(w)
	}
}

// hereText finds the here-string or here-document of a command that reads a secret.
func (s *scanner) hereText(at int) {
	reader, _ := cmdline.At(s.text, cmdline.Start(s.text, at))
	if !readsSecret(reader) {
		return
	}
	if s.byteAt(at+2) == '<' {
		if text, _ := cmdline.At(s.text, at+len("<<<")); len(text) > 0 {
			s.input(text[0], reader)
		}
		return
	}
	// Only the first line is the secret; sudo, for one, passes on the rest.
	if start := at + len(s.line(at)) + 1; start < len(s.text) {
		s.input(cmdline.Word{Text: s.line(start), Start: start, Quoted: true}, reader)
	}
}

// secretWord records a word that stands where a command takes a secret, unless it only stands for one
// or the command is being talked about.
func (s *scanner) secretWord(w cmdline.Word) {
	if !w.Quoted {
		if w.Text = strings.TrimRight(w.Text, ",.:)"); listed(prose, w.Text) || strings.HasPrefix(w.Text, "<") || strings.HasPrefix(w.Text, "[") {
			return
		}
	}
	w.Text = strings.TrimSuffix(w.Text, `\n`)
	if len(w.Text) >= 3 && !placeholder(w.Text) && !isPath(w.Text) && !listed(keywords, w.Text) && !describesSecret(w.Text) &&
		!strings.HasPrefix(w.Text, "file:") && !oneOf(w.Text[0], `@\`) && !strings.Contains(w.Text, "$(") {
		s.add("password", w.Start, w.Start+len(w.Text))
	}
}

// after is secretWord for the part of a word that follows one of the separators, as in user:password.
func (s *scanner) after(w cmdline.Word, separators string) {
	if i := strings.IndexAny(w.Text, separators); i >= 0 {
		s.secretWord(w.From(i + 1))
	}
}
