package redact_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unsafe"

	"ckpt/internal/redact"
	"ckpt/internal/testbed/expect"
)

func TestCleanJSON(t *testing.T) {
	key := "ghp_" + newMaker(1).draw(alphanumeric, 36)
	var r redact.Redactor
	for _, text := range []string{
		` { "b" : 1.50, "a" : [true, null, "\u00e9\/\ud83d\ude00", "\u001b[0m"], "max_tokens": 4096, "token": "if" } `,
		`{"password": "‹x›", "db": {"api_key":"‹abcdefgh›", "port": 1}, "secret": ["‹one1›", "‹two2›"], "user": "bob"}`,
		`{"pass\u0077ord": "‹a\"b›", "secret": {"name": "plain"}}`,
		`{"note": "\u00e9\/\ud83d\ude00\n‹` + key + `›\t\u00e9", "‹` + key + `›": 1}`,
		`["‹` + key[:9] + `\u001b[0m` + key[9:] + `›", "a ‹<private>b›", "c"]`,
		`[{"name": "DB_PASSWORD", "value": "‹swordfish›"}, {"name": "PORT", "value": "80"}]`,
		`{"secret": [{"id": "first"}, {"id": "second"}, ["‹one1›"], "‹two2›"]}`,
		`"{\"password\": \"‹swordfish›\"}"`,
	} {
		given, want := marked(text)
		if got := string(r.CleanJSON([]byte(given))); got != want {
			t.Errorf("CleanJSON(%s)\n got %s\nwant %s", given, got, want)
		}
	}
	if got, want := string(r.CleanJSON([]byte(`{"password":123456}`))), `{"password":"[redacted]"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPatternMatchesAnEscapedEmoji(t *testing.T) {
	r := expect.Must(redact.New([]string{`🔑\w+`}))
	expect.Equal(t, string(r.CleanJSON([]byte(`["a \ud83d\udd11door b"]`))), `["a [redacted] b"]`)
}

func TestUserPatterns(t *testing.T) {
	r, err := redact.New([]string{`ACME-\d+`, `\b[a-z]{8}\b`, `q*`})
	if err != nil {
		t.Fatal(err)
	}
	given, want := marked("ask ‹ACME-12› of ‹northern›, password=‹x1›")
	want = strings.Replace(want, "password", redact.Mark, 1)
	if got := r.Clean(given); got != want || r.Clean(got) != want {
		t.Errorf("got %q, then %q, want %q", got, r.Clean(got), want)
	}
	if _, err := redact.New([]string{"a(b"}); err == nil || !strings.Contains(err.Error(), `"a(b"`) {
		t.Errorf("got %v, want an error that names the pattern", err)
	}
}

// ordinaryText is Go source with its comments, and holds no secret.
func ordinaryText(t testing.TB) (text string) {
	t.Helper()
	paths, _ := filepath.Glob("../checkpoint/*.go")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text += strings.ReplaceAll(string(data), "\r", "")
	}
	return text
}

func TestCleanTextIsNotCopied(t *testing.T) {
	var r redact.Redactor
	text := ordinaryText(t)
	if len(text) < 1000 || r.Clean(text) != text {
		t.Fatalf("want some clean text, got %d bytes with %v", len(text), r.Find(text))
	}
	if unsafe.StringData(r.Clean(text)) != unsafe.StringData(text) {
		t.Error("the text was copied")
	}
}

// fragments are the pieces of syntax that the rules react to.
var fragments = strings.Split("password|TOKEN|value|name: |@tcp(|密码是|token|api_key|Authorization|Cookie|Bearer |=|: | = | is |\"|'|\\|\\n|\n|  | |://|@|:|/|-|--|-p|curl -u |mysql |"+
	"<private>|</private>|<|>|[redacted]|[|]|\x1b[0m|\x1b]|\a|\r|\xc2|é|hunter2|a9Kq2LmPx7Rt4Vb8|ghp_|eyJ|8Q~|$|{|}|(|,|;|&|.|"+
	"echo |<<|sudo -S |secret set |--body |login |pass |пароль |«|“|`|*|identified by |) values (|phrase |\xd0|\xe5|-----BEGIN PRIVATE KEY-----|-----END PRIVATE KEY-----", "|")

func checkProperties(t *testing.T, text string) {
	t.Helper()
	var r redact.Redactor
	cleaned := r.Clean(text)
	if again := r.Clean(cleaned); again != cleaned {
		t.Fatalf("Clean(%q) = %q, and again %q", text, cleaned, again)
	}
	if strings.ContainsFunc(cleaned, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Fatalf("Clean(%q) = %q, with a control character", text, cleaned)
	}
	end := 0
	for _, f := range r.Find(text) {
		if f.Start < end || f.End <= f.Start || f.End > len(text) {
			t.Fatalf("Find(%q) has %v after %d", text, f, end)
		}
		end = f.End
	}
	document, _ := json.Marshal(map[string][]string{text: {text}})
	if once := r.CleanJSON(document); !json.Valid(once) || !bytes.Equal(r.CleanJSON(once), once) {
		t.Fatalf("CleanJSON(%s) = %s, and again %s", document, once, r.CleanJSON(once))
	}
	r.CleanJSON([]byte(text))
}

func TestPropertiesOfArbitraryText(t *testing.T) {
	m := newMaker(1)
	for range 20_000 {
		var text strings.Builder
		for range 1 + m.IntN(14) {
			text.WriteString(fragments[m.IntN(len(fragments))])
		}
		checkProperties(t, text.String())
	}
}

func FuzzClean(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	for _, key := range newMaker(1).keys() {
		f.Add(`{"password": "x", "note": "a://b:c@d ` + key + `"}`)
	}
	f.Fuzz(checkProperties)
}

func BenchmarkClean(b *testing.B) {
	text := ordinaryText(b)
	b.SetBytes(int64(len(text)))
	var r redact.Redactor
	for b.Loop() {
		r.Clean(text)
	}
}

// BenchmarkRepeats shows that no text makes the search quadratic: none of its speeds falls with the size.
func BenchmarkRepeats(b *testing.B) {
	for _, piece := range []string{
		"a", "a-", "a/", "=", ":", "-", "sk-", "re_", "eyJ.", "8Q~", "a://", "<a", "<token>", " -p", " -u ", "token=", "token=\"", "token: |\n",
		"token is ", "password ", "Bearer ", "\x1b]", "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "Cookie:",
		"echo ", "<< ", "mysql '", "пароль ", "密码", "login ", "|password|\n", ") values (", "phrase ",
	} {
		text := strings.Repeat(piece, 1<<18/len(piece))
		b.Run(piece, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				new(redact.Redactor).Clean(text)
			}
		})
	}
}
