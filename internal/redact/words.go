package redact

import (
	"strings"
	"unicode/utf8"
)

// maxCue is the longest word that is looked up whole.
const maxCue = 24

// words calls the rules that start at a word: a program's name, a word of SQL, or a noun for a secret.
func (s *scanner) words() {
	for i := 0; i < len(s.text); {
		start, ascii := i, true
		for ; i < len(s.text); i++ {
			if b := s.text[i]; isAlphabetic(b) {
				i, ascii = min(i+1, len(s.text)-1), false
			} else if !urlSafe.has(b) {
				break
			}
		}
		switch {
		case i > start+1 && ascii:
			s.asciiWord(start, i)
		case i > start+1:
			s.foreignWord(strings.ToLower(s.text[start:i]), i)
		case i > start:
		case s.text[i] < utf8.RuneSelf:
			i++
		default:
			s.unspacedNoun(i)
			_, size := utf8.DecodeRuneInString(s.text[i:])
			i += size
		}
	}
}

// isAlphabetic reports whether a byte starts a letter of two bytes: Latin, Greek, Cyrillic, Hebrew or Arabic.
func isAlphabetic(b byte) bool { return b >= 0xC3 && b <= 0xDF }

func (s *scanner) asciiWord(start, end int) {
	var folded [maxCue]byte
	tail := s.text[max(start, end-maxCue):end]
	for i := range len(tail) {
		if folded[i] = tail[i]; upper.has(tail[i]) {
			folded[i] |= 0x20
		}
	}
	name := folded[:len(tail)]
	if s.byteAt(end) == ' ' {
		s.program(string(name), start)
	}
	s.listedSecrets(string(name), end)
	switch string(name) {
	case "secrets":
		s.nearby(secretName, start, end)
	case "in":
		if s.follows(start, " sign log ") {
			s.nearby(passwordName, start, end)
		}
	case "env", "sudo", "authentication": // Where these are spoken of, a secret may come next.
		if s.byteAt(start-1) == '.' || string(name) != "env" {
			s.mentioned = max(s.mentioned, aKey)
		}
	case "identified":
		s.identifiedBy(end)
	case "crypt", "hashpw", "hashsync", "password_hash", "generate_password_hash", "make_password":
		if s.byteAt(end) == '(' {
			s.literal(end + 1)
		}
	case "values":
		s.insertedRow(start, end)
	case "login", "credentials", "creds", "zugangsdaten", "credenciales", "credenciais", "identifiants",
		"account", "auth", "authenticate", "httpbasicauth", "basicauth", "setbasicauth", "networkcredential", "as", "with":
		s.loginPair(string(name), start, end)
		if string(name) == "auth" || string(name) == "login" {
			s.nearby(tokenName, start, end)
		} else if strings.HasPrefix(string(name), "cred") {
			s.nearby(passwordName, start, end)
		}
	case "pass", "pw", "pwd":
		if s.text[start:end] != "PASS" && s.text[start:end] != "PWD" { // A test's verdict, and the shell's folder.
			s.spoken(noun{kind: passwordName, loose: string(name) != "pw"}, start, end)
		}
	case "requirepass", "masterauth", "pasword", "passowrd", "passwrod", "passwor", "pswd", "psw":
		s.spoken(noun{kind: passwordName}, start, end)
	case "pin":
		s.spoken(noun{kind: passwordName, digits: true}, start, end)
	case "mnemonic", "phrase":
		s.seedPhrase(end)
	case "senha", "palavra-passe", "contrasena", "haslo", "heslo", "salasana", "salasanani", "passord", "passordet", "adgangskode", "adgangskoden",
		"kodeord", "kodeordet", "parola", "sifre", "sifrem", "sandi", "sandinya", "passwordnya", "lozinka", "mdp", "jelszo", "contrasenya":
		s.spoken(noun{kind: passwordName, foreign: true}, start, end)
	case "passe":
		if hasSuffixFold(strings.TrimRight(s.text[:start], " "), "de") {
			s.spoken(noun{kind: passwordName, foreign: true}, start, end)
		}
	case "clave":
		s.spoken(noun{kind: secretName, foreign: true}, start, end)
		s.spoken(noun{kind: passwordName, foreign: true, loose: true}, start, end)
	case "chave", "chiave", "jeton", "sleutel", "klucz", "nyckel", "anahtar", "secreto", "segredo":
		s.spoken(noun{kind: tokenName, foreign: true}, start, end)
	default:
		s.compoundNoun(start, end)
	}
}

// compoundNoun knows a noun by its end, as in DB_PASSWORD and Datenbankpasswort.
func (s *scanner) compoundNoun(start, end int) {
	name := s.text[start:end]
	if !oneOf(name[len(name)-1]|0x20, "detny") || digit.has(name[0]) { // 1Password is a product.
		return
	}
	for _, ending := range [...]string{"passwort", "kennwort", "wachtwoord"} {
		if hasSuffixFold(name, ending) {
			s.spoken(noun{kind: passwordName, foreign: true}, start, end)
		}
	}
	for _, ending := range [...]string{"password", "passwd", "passphrase", "passcode", "secret", "token", "key"} {
		if !hasSuffixFold(name, ending) {
			continue
		}
		if len(name) == len(ending) && (ending == "key" || ending == "token") && s.byteAt(start-1) == ' ' {
			start = letter.skipBack(s.text, start-1) // "API key"
		}
		if kind := classify(s.text[start:end]); kind != plainName {
			s.spoken(noun{kind: kind}, start, end)
			s.passwordInCode(kind, start, end)
		}
	}
}

// The stems of the nouns for a password and for a key, where they have other letters than English has.
const (
	passwordStems = "contraseña parolası парол пароль hasło hasła lösenord şifre jelszó κωδικ slaptažod סיסמ المرور السر رمز"
	keyStems      = "schlüssel clé clef ключ токен секрет anahtarı"
	// These are written without spaces around them, or take more than two bytes a letter.
	unspacedPasswords = "密码 密碼 口令 パスワード 暗証番号 비밀번호 비번 암호 패스워드 รหัสผ่าน पासवर्ड ẩu"
	unspacedKeys      = "密钥 密鑰 秘钥 金鑰 令牌 キー トークン シークレット 토큰 키"
)

func (s *scanner) foreignWord(name string, end int) {
	for kind, stems := range [...]string{passwordName: passwordStems, tokenName: keyStems} {
		for stem := range strings.FieldsSeq(stems) {
			if strings.Contains(name, stem) {
				s.spoken(noun{kind: nameKind(kind), foreign: true, otherScript: !letter.any(stem)}, end, end)
				return
			}
		}
	}
}

func (s *scanner) unspacedNoun(at int) {
	_, size := utf8.DecodeRuneInString(s.text[at:])
	for kind, nouns := range [...]string{passwordName: unspacedPasswords, tokenName: unspacedKeys} {
		if !strings.Contains(nouns, s.text[at:at+size]) {
			continue
		}
		for one := range strings.FieldsSeq(nouns) {
			if strings.HasPrefix(s.text[at:], one) && (one != "ẩu" || hasSuffixFold(s.text[:at], "kh")) {
				s.spoken(noun{kind: nameKind(kind), foreign: true, otherScript: !letter.any(one)}, at, at+len(one))
				return
			}
		}
	}
}
