package stamp_test

import (
	"strings"
	"testing"

	"ckpt/internal/notes/stamp"
)

func TestCheck(t *testing.T) {
	sealed := stamp.Seal("quotes " + stamp.Blank + "\n<!-- " + stamp.Blank + " -->\n")
	for text, want := range map[string]stamp.State{
		sealed:                               stamp.Intact,
		strings.TrimSpace(sealed):            stamp.Intact,
		sealed + "more":                      stamp.Edited,
		strings.Replace(sealed, "q", "Q", 1): stamp.Edited,
		stamp.Seal("plain"):                  stamp.Foreign,
		"ckpt-export:":                       stamp.Foreign,
	} {
		if got := stamp.Check(text); got != want {
			t.Errorf("%q is %d, want %d", text, got, want)
		}
	}
}

func TestSealLeavesATextWithoutAStamp(t *testing.T) {
	if got := stamp.Seal("plain"); got != "plain" {
		t.Errorf("got %q", got)
	}
}
