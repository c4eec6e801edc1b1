package prose_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ckpt/internal/session/prose"
)

func texts(message string) (all []string) {
	for _, s := range prose.Split(message) {
		all = append(all, s.Text)
	}
	return all
}

func TestSplit(t *testing.T) {
	for message, want := range map[string]string{
		"One. Two? Three!": "One.|Two?|Three!",
		"Use e.g. Redis vs. files. Run `a. b` (x. y) now.": "Use e.g. Redis vs. files.|Run `a. b` (x. y) now.",
		"先改設定。再跑測試！":                                       "先改設定。|再跑測試！",
		"\ufeff## Title\r\n\r\n- **Bold** item\r\n2. Next": "Title|Bold item|2. Next",
		"Keep `a/**/b` and src/**/*.ts, x**2 + y**2":       "Keep `a/**/b` and src/**/*.ts, x**2 + y**2",
		"See [main.go](/src/main.go:3) and [docs](a.md)":   "See main.go and [docs](a.md)",
		"| a | b |\n|---|---|\n| 1 |  2 |":                 "a | b|1 | 2",
		"```go\n- **x** . y\n```\nDone":                    "- **x** . y|Done",
		"Do\u00a0not\u200b wait":                           "Do not wait",
	} {
		if got := strings.Join(texts(message), "|"); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestAListKnowsItsLeadIn(t *testing.T) {
	var leads []int
	for _, s := range prose.Split("Intro.\nAvoid these:\n- mocks. Really.\n  - fakes\n- sleeps\n\nThanks.") {
		leads = append(leads, s.Lead)
	}
	if want := []int{0, 0, 1, 2, 2, 4, 0}; !slices.Equal(leads, want) {
		t.Errorf("got %v, want %v", leads, want)
	}
}

func TestALongBlockKeepsItsErrorAndMarksTheGap(t *testing.T) {
	sentences := prose.Split("```\n" + strings.Repeat("compiling\n", 50) + "error: no such table\n```")
	if last := sentences[len(sentences)-1]; len(sentences) > 20 || last.Text != "error: no such table" || !last.Form.Any(prose.AfterGap) {
		t.Errorf("%d sentences, the last %+v", len(sentences), last)
	}
}

func TestAPasteStaysOneAcrossTheUnreadMiddle(t *testing.T) {
	filler := strings.Repeat("Some words of filler.\n", 2000)
	for message, wantQuoted := range map[string]bool{
		filler + prose.PasteStart + "\n" + filler + "Last.":                           true,
		prose.PasteStart + "\n" + filler + prose.PasteEnd + "\n" + filler + "Last.":   false,
		prose.PasteStart + "\n" + filler + filler + prose.PasteEnd + "\n" + "Last.\n": false,
	} {
		sentences := prose.Split(message)
		if last := sentences[len(sentences)-1]; last.Text != "Last." || last.Form.Any(prose.Quoted) != wantQuoted {
			t.Errorf("%.40q: the last sentence is %+v", message, last)
		}
	}
}

func TestNoWordIsLostOrMadeUp(t *testing.T) {
	pieces := []string{"alpha", "beta.", " ", " ", "\n", "\n\n", "- ", "**", "`", "# ", "> ", "(", ")", "设定。", "1. ", ":", "e.g. ", "| ", "\t"}
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || r > utf8.RuneSelf {
				return r
			}
			return -1
		}, text)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var message strings.Builder
		for range random.IntN(25) {
			message.WriteString(pieces[random.IntN(len(pieces))])
		}
		if text := message.String(); !strings.Contains(text, "```") && letters(strings.Join(texts(text), "")) != letters(text) {
			t.Fatalf("%q gives %q", text, texts(text))
		}
	}
}

func TestWordsIgnoreCaseAndApostrophes(t *testing.T) {
	if !prose.Contains("I said: DONT use Mocks!", "don’t use mocks.") || prose.Contains("use no mocks", "use mocks") {
		t.Error("words were compared wrongly")
	}
}

func TestFailureNamesTheTestAndItsMessage(t *testing.T) {
	for output, want := range map[string]string{
		"ok\n--- FAIL: TestVAT (0.02s)\n    vat_test.go:14: got 1\nFAIL": "--- FAIL: TestVAT: vat_test.go:14: got 1",
		"E   assert 1 == 2\nFAILED tests/a.py::test_sum":                 "FAILED test_sum: assert 1 == 2",
		"10%\r100%\nTypeError: x is not a function\n1 failed":            "TypeError: x is not a function",
		"all good here": "",
	} {
		if got := prose.Failure(output); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}
