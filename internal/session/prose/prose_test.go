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
		"Title\n━━━━━━\n══════\nText":                      "Title|Text",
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

func TestLongSentencesEndAtAPauseOrASpace(t *testing.T) {
	words := func(n int) string { return strings.TrimSpace(strings.Repeat("word ", n)) }
	for message, want := range map[string]int{
		words(20) + "; " + words(40): 2, words(5) + "; " + words(55): 1, words(200): 2,
		"Say (one. Two) now. Open ( one. Two": 3, "# One. Two": 1,
		words(12) + "\n" + words(2): 1, words(12) + "\nCapital letter": 2,
	} {
		if got := texts(message); len(got) != want {
			t.Errorf("got %q, want %d sentences", got, want)
		}
	}
}

func TestForms(t *testing.T) {
	const forms = prose.Machine | prose.Quoted | prose.Question | prose.LeadIn | prose.Code | prose.Strong
	for message, want := range map[string]prose.Form{
		"Is it `ready`?": prose.Question | prose.Code, "It is **not** ready:": prose.Strong | prose.LeadIn,
		"```\nelse:\n```": prose.Machine | prose.Quoted, "\"\"\"\nDear Bob\n\"\"\"": prose.Quoted,
		"<mail>\nDear Bob\n</mail>": prose.Quoted, "<br>\nDear Bob": 0,
		"me@host:~$ ls": prose.Machine, "Traceback follows": prose.Machine, "at main (app.js:3)": prose.Machine, "at last it works": 0,
		"12:30:01 started": prose.Machine, "well-to-do people": 0, "20270102 is the id": 0, "TypeError: no": prose.Machine,
		"wid=auto top=auto bg=red x=on": prose.Machine, "Use `a=1 b=2 c=3 d=4 e=5` for this": prose.Code,
		"Use `a` or 1 + 2 + 3 + 4 + 5 + 6": prose.Machine | prose.Code, "Please see 0123456789012345678901234567890123456789 for the commit that broke it": 0,
	} {
		sentences := prose.Split(message)
		if got := sentences[len(sentences)-1].Form & forms; got != want {
			t.Errorf("%q: got %b, want %b", message, got, want)
		}
	}
	if got := texts("```\n" + strings.Repeat("compiling\n", 50)); got[len(got)-1] != "compiling …" {
		t.Errorf("a block that is cut ends in %q", got[len(got)-1])
	}
	if got := texts(strings.Repeat("Filler here.\n", 2000) + "The middle.\n" + strings.Repeat("Filler here.\n", 2000)); slices.Contains(got, "The middle.") {
		t.Error("the middle of a very long message was read")
	}
}

func TestSentencesJoinAsTheyWereWritten(t *testing.T) {
	for message, want := range map[string]string{"好。對": "", "Dear Bob,\nHello": " ", "One\nTwo": "; ", "# One\nTwo": ": "} {
		if s := prose.Split(message); prose.Joint(s[0], s[1]) != want {
			t.Errorf("%q: got %q, want %q", message, prose.Joint(s[0], s[1]), want)
		}
	}
}

func TestShortening(t *testing.T) {
	for text, want := range map[string]string{
		"one two three four fivesix": "one two three four…", "a bcdefghijklmnopqrstuvwxyz": "a bcdefghijklmnopqrs…",
		"It is finished. More words": "It is finished…", "No. It is not done at all yet": "No. It is not done…",
	} {
		if got := prose.Shorten(text, 20); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBoundsAndRuns(t *testing.T) {
	const text = "Ab 1. Cd.\n 設定"
	var got []string
	for from, to := range prose.Bounds(text) {
		got = append(got, text[from:to])
	}
	for range prose.Bounds(text) {
		break // It panics if Bounds goes on.
	}
	for _, run := range prose.Runs(text) {
		got = append(got, text[run.Start:run.End])
	}
	if want := []string{"Ab 1.", "Cd.", "設定", "Ab", "1", "Cd", "設", "定"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheErrorLineIsTheMostTelling(t *testing.T) {
	for output, want := range map[string]string{
		"it may fail\naccess denied": "access denied", "[12:00] ERROR in a log\nit may fail": "it may fail",
	} {
		if got := prose.ErrorLine(output); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func TestErrorLines(t *testing.T) {
	const output = "building now\nit may fail\na.go:1:2: a match\nE  assert 1\nall fine\nCould not connect\nerror: no table\n\nin the query\nCould not connect"
	for failed, want := range map[bool]string{
		false: "E assert 1|Could not connect|error: no table|in the query",
		true:  "it may fail|a.go:1:2: a match|E assert 1|Could not connect|error: no table|in the query",
	} {
		if got := strings.Join(prose.ErrorLines(output, failed, 9), "|"); got != want {
			t.Errorf("failed %v: got %q, want %q", failed, got, want)
		}
	}
}
