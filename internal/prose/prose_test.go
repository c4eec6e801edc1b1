package prose_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ckpt/internal/prose"
)

func TestSplit(t *testing.T) {
	for message, want := range map[string][]string{
		"Ran `a. b` on v1.2 (see p. 3), e.g. twice. Good!":          {"Ran `a. b` on v1.2 (see p. 3), e.g. twice.", "Good!"},
		"先改設定。再跑測試！":                                                {"先改設定。", "再跑測試！"},
		"## ✅ Result\r\n- **Fixed** [the menu](http://x/y)\r\n":     {"Result", "Fixed the menu"},
		"Before\n```go\nx := 1. Y\n```\n| a | b |\n> quoted\nAfter": {"Before", "After"},
		"Checks run:\n- unit tests\n- the linter":                   {"Checks run: unit tests; the linter"},
		"Pick one:\n1. tabs\n2. spaces":                             {"Pick one", "tabs", "spaces"},
		"The cache is gone. It held stale prices.":                  {"The cache is gone. It held stale prices."},
		"12:00:01 started\nValueError: bad\n  at f (a.js:1)":        nil,
	} {
		var got []string
		for _, sentence := range prose.Split(message) {
			got = append(got, sentence.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestRead(t *testing.T) {
	for sentence, want := range map[string]string{
		"NEVER rebase":               "standing forbids directs contrasts",
		"Don’t rebase":               "forbids",
		"I don't see \"never, fix\"": "",
		"Publish the wheel":          "requests",
		"is there a flag":            "question",
		"Renamed fooBar in #12":      "finished names number ticket",
		"I'm renaming files":         "intends resolves",
		"請不要合併":                      "forbids asks",
	} {
		if got := prose.Read(sentence).Cues.String(); got != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
	a, b := prose.Read("Caching the parsed src/Orders.py 快取設定"), prose.Read("we cache and parse orders.py, 改快取")
	if shared := a.Terms.Shared(&b.Terms); shared != 4 {
		t.Errorf("%d terms are shared, want 4", shared)
	}
}

func TestChoice(t *testing.T) {
	for reply, want := range map[string]string{
		"2": "2", "B.": "b", "ok, go with the second one": "2", "用方案 C": "c", "option 3 but smaller": "3+",
		"2 tests fail": "", "a new idea": "", "wait 3 seconds": "",
	} {
		got, bare := prose.Choice(reply)
		if got != "" && !bare {
			got += "+"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func TestErrorLine(t *testing.T) {
	const output = "collecting tests\nwarning: old flag\nE   ValueError: bad price\nFAILED   test_cart.py::test_total\n1 failed"
	if got := prose.ErrorLine(output); got != "FAILED test_cart.py::test_total" {
		t.Error(got)
	}
	if got := prose.PastedError("it says there is an error: why?"); got != "" {
		t.Errorf("a person's words were taken for a program's: %q", got)
	}
}

func FuzzSplitPrompt(f *testing.F) {
	for _, seed := range []string{"Never:\n- a, and don't b c", "**\n<a\n# \n1. [x](", "“「`\"(", strings.Repeat("長", 20_000)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) {
		for _, s := range append(prose.SplitPrompt(message), prose.Split(message)...) {
			if s.Text == "" || len(s.Text) > 700 || strings.Contains(s.Text, "\n") || utf8.ValidString(message) && !utf8.ValidString(s.Text) {
				t.Errorf("bad sentence %q", s.Text)
			}
		}
	})
}

func TestTickets(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Fix PAY-42 first.": true, "See #7.": true, "先修 PR 17。": true, "Wait 30 seconds.": false, "逾時設為 30 秒。": false,
	} {
		if got := prose.Read(sentence).Cues.Any(prose.Ticket); got != want {
			t.Errorf("%q names a ticket: %v, want %v", sentence, got, want)
		}
	}
}
