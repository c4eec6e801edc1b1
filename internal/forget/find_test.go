package forget_test

import (
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/testbed/expect"
)

func surveyOf(text string) *forget.Survey {
	survey, collect := forget.NewSurvey()
	collect.Cut(text)
	return survey
}

func TestFindTakesNoMoreThanWasCopied(t *testing.T) {
	survey := surveyOf("Restart. Restarting takes an hour. Close the old pane. Keep the old name.\nPack: tent; stove\ntent\nstove")
	for copied, want := range map[string]forget.Found{
		"- Agent: Restart.":                     {Sentences: []string{"Restart."}},
		"- Agent: … the old":                    {Missing: []string{"the old"}},
		"- (from notes.md) Close the old pane.": {Sentences: []string{"Close the old pane."}},
		"- Keep the old name. (from import)":    {Sentences: []string{"Keep the old name."}},
		"Pack: tent; stove":                     {Sentences: []string{"Pack: tent; stove", "stove", "tent"}},
		"Close the old pane; Open a new one":    {Sentences: []string{"Close the old pane."}, Missing: []string{"Open a new one"}},
	} {
		t.Run(copied, func(t *testing.T) {
			found := survey.Find(copied)
			expect.Equal(t, found.Sentences, want.Sentences)
			expect.Equal(t, found.Missing, want.Missing)
		})
	}
}

func TestAWordIsForgottenInOtherSentencesToo(t *testing.T) {
	set := setOf(surveyOf("Now TestQuokka fails.").Find("quokka").Lines...)
	expect.Equal(t, set.Cut("Run TestQuokka again. Feed the quokka. Feed the hen."), "… … Feed the hen.")
}

func TestALongPhraseNeedsOneLine(t *testing.T) {
	found := surveyOf("First close the old pane. Never close the old pane twice.").Find("close the old pane")
	expect.Equal(t, found.Lines, []forget.Line{forget.LineOf("close the old pane", false)})
}

func TestFindTakesWhatALineFromEventsIsMadeOf(t *testing.T) {
	survey, collect := forget.NewSurvey()
	for _, part := range []string{"make", "make deploy", "go vet", "quokka.go"} {
		collect.Part(part)
	}
	for _, line := range []string{"`make deploy` fails", "`go vet` rejects quokka.go"} {
		collect.Item(checkpoint.Item{Origin: checkpoint.FromTool, Text: line})
	}
	collect.Cut("Run go vet on Fridays.")
	for copied, want := range map[string][]string{
		"- `make deploy` fails": {"`make deploy` fails", "make deploy"},
		"quokka":                {"`go vet` rejects quokka.go", "quokka.go"},
		"Fridays":               {"Run go vet on Fridays."},
	} {
		expect.Equal(t, survey.Find(copied).Sentences, want)
	}
}

func TestFindTakesClippedCopies(t *testing.T) {
	survey := surveyOf("Move the billing tables to quokka.\nMove the billing tab…\nMove the…\nMove the billing tables\n" +
		"kubectl rollout restart wallaby\nRan `kubectl rollout rest…` twice")
	expect.Equal(t, survey.Find("quokka").Sentences, []string{"Move the billing tables to quokka.", "Move the billing tab…"})
	expect.Equal(t, survey.Find("wallaby").Sentences, []string{"Ran `kubectl rollout rest…` twice", "kubectl rollout restart wallaby"})
}

func TestInFile(t *testing.T) {
	content := []byte("func TestQuokka() {} // Concatenate the rows.")
	for copied, want := range map[string]bool{"quokka": true, "the rows": true, "cat": false, "rows the": false} {
		if got := forget.InFile(copied)(content); got != want {
			t.Errorf("InFile(%q) = %v, want %v", copied, got, want)
		}
	}
}

func TestPlacesAreThoseThatStillHoldALine(t *testing.T) {
	survey, collect := forget.NewSurvey()
	collect.In("notes").Cut("A quokka. Another quokka.")
	collect.In("rules").Cut("A wallaby.")
	expect.Equal(t, survey.Places(setOf(forget.LineOf("quokka", true))), []string{"notes"})
}
