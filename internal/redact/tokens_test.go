package redact_test

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"ckpt/internal/redact"
)

const (
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	hexDigits    = "0123456789abcdef"
	alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// maker builds made-up secrets at run time, so that no scanner finds one in the source.
type maker struct{ *rand.Rand }

func newMaker(seed uint64) maker { return maker{rand.New(rand.NewPCG(seed, 0))} }

func (m maker) draw(alphabet string, n int) string {
	drawn := make([]byte, n)
	for i := range drawn {
		drawn[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(drawn)
}

func (m maker) keys() []string {
	part := func(json string) string { return base64.RawURLEncoding.EncodeToString([]byte(json)) }
	return []string{
		"AKIA" + m.draw(capitals, 16),
		"AIza" + m.draw(alphanumeric+"-_", 35),
		"ghp_" + m.draw(alphanumeric, 36),
		"github_pat_" + m.draw(alphanumeric, 22) + "_" + m.draw(alphanumeric, 59),
		"glpat-" + m.draw(alphanumeric, 20),
		"sk-ant-api03-" + m.draw(alphanumeric+"-_", 93) + "AA",
		"sk-proj-" + m.draw(alphanumeric+"-_", 120),
		"sk_live_" + m.draw(alphanumeric, 24),
		"xoxb-" + m.draw("0123456789", 12) + "-" + m.draw("0123456789", 12) + "-" + m.draw(alphanumeric, 24),
		"SG." + m.draw(alphanumeric, 22) + "." + m.draw(alphanumeric, 43),
		"glc_" + m.draw(alphanumeric+"+/", 80),
		m.draw("123456789", 10) + ":AA" + m.draw(alphanumeric, 33),
		m.draw(alphanumeric, 3) + "8Q~" + m.draw(alphanumeric+"~_", 34),
		m.draw(alphanumeric, 14) + ".atlasv1." + m.draw(alphanumeric, 67),
		"sha256~" + m.draw(alphanumeric, 43),
		"AstraCS:" + m.draw(alphanumeric, 24) + ":" + m.draw(hexDigits, 64),
		"00D" + m.draw(alphanumeric, 12) + "!AQ" + m.draw(alphanumeric+"_", 94),
		m.draw(capitals, 6) + "_" + m.draw(alphanumeric, 29) + "_mmk",
		"pat" + m.draw(alphanumeric, 14) + "." + m.draw(hexDigits, 64),
		part(`{"alg":"HS256"}`) + "." + part(`{"sub":"1"}`) + "." + m.draw(alphanumeric+"-_", 43),
	}
}

func TestKeysAreFoundWhereverTheyStand(t *testing.T) {
	for seed := range uint64(200) {
		for _, key := range newMaker(seed).keys() {
			key = "‹" + key + "›"
			check(t, key, "use "+key+". Then go", "X="+key, `["`+key+`"]`, "密钥"+key+"。", "("+key+")")
		}
	}
	key := "‹ghp_" + newMaker(1).draw(alphanumeric, 36) + "›"
	check(t, `one\n`+key+`\ntwo`, "a%3D"+key, "my-"+key, "https://example.com/"+key+"/x")
}

func TestKnownPrefixNeedsNoEntropy(t *testing.T) {
	check(t,
		"‹ghp_"+strings.Repeat("a", 36)+"›",
		"‹AKIA"+strings.Repeat("A", 16)+"›",
		"‹sk-"+strings.Repeat("ab", 24)+"›",
		"‹sb_secret_"+strings.Repeat("0", 31)+"›",
		"‹sk-ant-api03-"+strings.Repeat("test", 8)+"›",
	)
}

func TestAPrefixInEncodedDataIsChance(t *testing.T) {
	m := newMaker(1)
	check(t, m.draw(alphanumeric, 70)+"Q/AKIA"+m.draw(capitals, 16)+"+"+m.draw(alphanumeric, 30))
}

func TestUnknownPrefixNeedsALongRandomPart(t *testing.T) {
	m := newMaker(1)
	check(t,
		"‹acme_live_"+m.draw(alphanumeric, 40)+"›",
		"toolu_01"+m.draw(alphanumeric, 22), "msg_"+m.draw(hexDigits, 48), "sha512-"+m.draw(alphanumeric, 86)+"==",
		"test_parsesTheSecondHeaderOfEachRequestInUTF8", "npm_config_registry_for_scoped_packages", "re_compile_pattern_with_flags_and_cache",
	)
}

func TestPrivateKeys(t *testing.T) {
	m := newMaker(1)
	line := func() string { return m.draw(alphanumeric+"+/", 64) }
	for _, label := range []string{"PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		begin, end := "-----BEGIN "+label+"-----", "-----END "+label+"-----"
		for _, join := range []string{"\n", `\n`, `\\n`, `\r\n`, " ", "\n    ", "\n+", "\\n\" +\n\t\"", "\n    12→"} {
			body := join + line() + join + line() + join
			check(t, "a ‹"+begin+body+"Zm9v=="+join+end+"› b", "a ‹"+begin+body+line()[:30]+"›\n\nIt was cut off.")
		}
		check(t,
			"‹"+begin+"\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,"+m.draw(capitals, 32)+"\n\n"+line()+"\n"+end+"›",
			"‹"+begin+"\n"+line()+"\nQ2x9›\nand so on",
			"the end of it:\n‹"+line()+"\n"+line()+"\nZm9v==\n"+end+"›",
			"‹"+begin+`\n`+line()+`›\nDone.`,
			`the end of it:\n‹`+line()+`\n`+line()+`\n`+end+"›",
			"It runs from "+begin+" to "+end+".",
		)
	}
	check(t, "-----BEGIN CERTIFICATE-----\n"+line()+"\n-----END CERTIFICATE-----")
}

func TestColourCodesDoNotHideASecret(t *testing.T) {
	var r redact.Redactor
	for _, key := range newMaker(1).keys() {
		for cut := 1; cut < len(key); cut++ {
			coloured := key[:cut] + "\x1b[0m\x1b[K" + key[cut:]
			text := "a \x1b[1;31m" + coloured + "\x1b[m b"
			if got := r.Clean(text); got != "a "+redact.Mark+" b" {
				t.Fatalf("Clean(%q) = %q", text, got)
			}
			if found := r.Find(text); len(found) != 1 || text[found[0].Start:found[0].End] != coloured {
				t.Fatalf("Find(%q) = %v", text, found)
			}
		}
	}
}
