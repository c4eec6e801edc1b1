package redact

import "strings"

// nameKind says how surely a variable, key, flag or header holds a secret.
type nameKind int

const (
	plainName nameKind = iota
	// hintName holds a secret only if its value looks random: SORT_KEY, TOKEN_PROD.
	hintName
	// tokenName holds one if its value looks generated, since a lexer has tokens too.
	tokenName
	// secretName and passwordName hold one whatever the value looks like. A password may be a number.
	secretName
	passwordName
	authorizationName
	cookieName
)

// maxName bounds how much of a name is looked at, from its end.
const maxName = 64

const (
	// keyOwners are the words that make a "key" a credential.
	keyOwners = " api access secret private signing encryption master license auth account subscription shared app application " +
		"client consumer admin service deploy webhook hmac aes jwt "
	// tokenOwners do the same for a "token".
	tokenOwners = " api access auth refresh bearer secret session oauth bot app personal private admin deploy github gh gitlab npm slack vault "
	// notSecret are last words that say that a name holds something about a secret, or a mere identifier.
	notSecret = " id ids file path dir url uri name hash sha digest fingerprint type ref commit version arn "
	// publicKeys are the words that make a "key" or "token" harmless.
	publicKeys = " public pub primary foreign cache sort partition idempotency page next continuation host object s3 gpg "
)

func (k nameKind) rule() string {
	switch k {
	case passwordName:
		return "password"
	case authorizationName:
		return "authorization"
	case cookieName:
		return "cookie"
	default:
		return "named-secret"
	}
}

// classify judges a name in any style: DB_PASSWORD, apiKey, x-auth-token, smtp.pass.
func classify(name string) nameKind {
	name = name[max(0, len(name)-maxName):]
	rest, last := lastWord(name)
	_, before := lastWord(rest)
	switch {
	case hasSuffixFold(last, "password"), hasSuffixFold(last, "passwd"), hasSuffixFold(last, "passphrase"), hasSuffixFold(last, "passcode"):
		return passwordName
	case hasSuffixFold(last, "secret"), hasSuffixFold(last, "apikey"):
		return secretName
	case hasSuffixFold(last, "key"):
		return qualified(before+last[:len(last)-len("key")], keyOwners, hintName)
	case hasSuffixFold(last, "token"):
		return qualified(before+last[:len(last)-len("token")], tokenOwners, tokenName)
	case hasSuffixFold(last, "authorization"):
		return authorizationName
	case hasSuffixFold(last, "cookie"):
		return cookieName
	case len(last) <= len("credentials"):
		if kind := classifyWord(before, last); kind != plainName {
			return kind
		}
	}
	if rest != "" && mentionsSecret(rest) && !listed(notSecret, last) {
		return hintName
	}
	return plainName
}

func classifyWord(before, last string) nameKind {
	var folded [len("credentials")]byte
	for i := range len(last) {
		folded[i] = last[i] | 0x20
	}
	switch string(folded[:len(last)]) {
	case "pwd", "pw", "pass":
		if before == "" && last == "PASS" || listed(" first second next last one single multi render to should will must ", before) {
			return plainName
		}
		if before == "" && last != "Pwd" || last == "Pass" {
			return tokenName
		}
		return passwordName
	case "auth", "credential", "credentials", "creds", "jwt", "psk", "passwords", "secrets", "bearer":
		return tokenName
	case "sig", "signature", "keys", "tokens", "sessionid", "api", "pat":
		return hintName
	}
	return plainName
}

func qualified(owner, owners string, otherwise nameKind) nameKind {
	switch {
	case listed(owners, owner):
		return secretName
	case listed(publicKeys, owner):
		return plainName
	}
	return otherwise
}

// lastWord splits a name at its last separator or change of case. Digits at the end are dropped.
func lastWord(name string) (rest, last string) {
	end := (digit | underscore | hyphen | dot | blank).skipBack(name, len(name))
	start := lower.skipBack(name, end)
	switch {
	case start == end:
		start = upper.skipBack(name, end)
	case start > 0 && upper.has(name[start-1]):
		start--
	}
	return name[:start], name[start:end]
}

// mentionsSecret reports whether any word of a name is one for a secret.
func mentionsSecret(name string) bool {
	for name != "" {
		rest, last := lastWord(name)
		if last == "" {
			return false
		}
		if hasSuffixFold(last, "secret") || hasSuffixFold(last, "token") || hasSuffixFold(last, "key") ||
			hasSuffixFold(last, "password") || hasSuffixFold(last, "passphrase") || strings.EqualFold(last, "pass") || strings.EqualFold(last, "pwd") {
			return true
		}
		name = rest
	}
	return false
}
