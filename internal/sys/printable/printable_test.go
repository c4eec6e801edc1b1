package printable_test

import (
	"testing"

	"ckpt/internal/sys/printable"
)

func TestText(t *testing.T) {
	for given, want := range map[string]string{
		"a\tb\nc é 密 👩‍💻":                          "a\tb\nc é 密 👩‍💻",
		"\x1b[1;31mred\x1b[0m\x1b[?25l":            "red",
		"\x1b]0;title\atext":                       "text",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\": "link",
		"\x1b]52;c;never closed\nnext":             "52;c;never closed\nnext",
		"\x1bPq\u009c\x1b(B\x1bcx\x1b":             "x",
		"\u009b31ma\u0085\x00\a\b\x7fb":            "ab",
		"a\u202eb\u2066c\u2069":                    "abc",
		"a\r\nb\rc":                                "a\nb\nc",
		"a\x9bb\xc2\x1b[m\x9b":                     "a\ufffdb\ufffd\ufffd",
	} {
		if got := printable.Text(given); got != want {
			t.Errorf("Text(%q) = %q, want %q", given, got, want)
		}
	}
}
