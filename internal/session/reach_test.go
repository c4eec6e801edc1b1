package session_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/session"
	"ckpt/internal/session/scope"
	"ckpt/internal/testbed/expect"
)

// cases yields each line of a file with the [class] that it stands under.
func cases(t *testing.T, name string) func(func(class, line string) bool) {
	data, err := os.ReadFile("testdata/" + name)
	expect.OK(t, err)
	return func(yield func(string, string) bool) {
		class := ""
		for line := range strings.Lines(string(data)) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				class = strings.Trim(line, "[]")
			case !yield(class, strings.ReplaceAll(line, `\n`, "\n")):
				return
			}
		}
	}
}

func said(prompt string) *session.Message {
	s := &session.State{}
	s.Apply(session.Event{Kind: session.Prompt, Text: prompt})
	return &s.Messages[0]
}

func TestOnlyItsOwnWordsWidenARule(t *testing.T) {
	for class, prompt := range cases(t, "scopes.txt") {
		got := scope.Task
		for _, rule := range said(prompt).WideRules() {
			got = rule.Scope
		}
		if string(got) != class {
			t.Errorf("%s, not %s: %s", got, class, prompt)
		}
	}
}

func TestAnOrderForTheTaskOrForEveryTimeIsARule(t *testing.T) {
	for class, prompt := range cases(t, "task_rules.txt") {
		if got := slices.ContainsFunc(said(prompt).Sentences, func(s session.Sentence) bool { return s.Rule }); got != (class == "rule") {
			t.Errorf("not under [%s]: %s", class, prompt)
		}
	}
}

func TestAWideRuleHasTheWordsThatGiveItSenseAndNoRequest(t *testing.T) {
	for prompt, want := range map[string][]string{
		"Rules for this repo:\n- Use pnpm\n- Never commit to main\n\nNow fix the login.": {"Use pnpm", "Never commit to main"},
		"In this repo, never:\n- commit to main\n- edit api/gen":                         {"In this repo, never: commit to main", "In this repo, never: edit api/gen"},
		"Fix the login bug, and always use pnpm in this repo.":                           {"always use pnpm in this repo."},
		"Always use pnpm in this repo and fix the login bug.":                            {"Always use pnpm in this repo"},
		"Always use pnpm in this repo, and don't touch billing/ for this task.":          {"Always use pnpm in this repo"},
		"When you add a package, always use pnpm in this repo.":                          {"When you add a package, always use pnpm in this repo."},
		"Never edit api/gen and api/mocks in this repo; they are generated.":             {"Never edit api/gen and api/mocks in this repo; they are generated."},
		"In this repo, always lint and test before you commit.":                          {"In this repo, always lint and test before you commit."},
		"> Rules for this repo:\n- Never commit to main":                                 nil,
		"## Rules for this repo?\n- Never commit to main":                                nil,
		"Never push in this repo and only for today.":                                    nil,
	} {
		var got []string
		for _, rule := range said(prompt).WideRules() {
			got = append(got, rule.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q", prompt, got)
		}
	}
}

func TestAWideRuleEndsOnlyWhenTheUserSaysSo(t *testing.T) {
	for class, line := range cases(t, "lifts.txt") {
		rule, prompt, _ := strings.Cut(line, " => ")
		rules, got := said(rule).WideRules(), "stays"
		for _, lift := range said(prompt).Lifts {
			if len(lift.Ends(rules)) > 0 {
				got = "lifted"
			}
		}
		for _, next := range said(prompt).WideRules() {
			if len(rules) > 0 && next.Scope == rules[0].Scope && scope.Contradicts(next.Text, rule) {
				got = "lifted"
			}
		}
		if got != class || len(rules) != 1 {
			t.Errorf("%s (%d rules): %s", got, len(rules), line)
		}
	}
}

func TestATaskRuleEndsWhenTheUserSaysSo(t *testing.T) {
	const billing, tests = "Don't touch billing/ for this task.", "Always run the linter before you commit."
	for prompt, want := range map[string]string{
		"The restriction is lifted.":                 "[false true]",
		"The billing restriction no longer applies.": "[false true]",
		"You can touch billing/ now.":                "[false true]",
		"Forget the rule about the linter.":          "[true false]",
		"That rule is lifted.":                       "[true true]",
		"Is the restriction lifted?":                 "[true true]",
		"> The restriction is lifted.":               "[true true]",
	} {
		s := &session.State{}
		for _, text := range []string{billing, tests, prompt} {
			s.Apply(session.Event{Kind: session.Prompt, Text: text})
		}
		stands := func(i int) bool { return s.Messages[i].Sentences[0].Rule && s.Messages[i].Sentences[0].DoubtedBy == 0 }
		if got := fmt.Sprint([]bool{stands(0), stands(1)}); got != want {
			t.Errorf("%s: %s", prompt, got)
		}
	}
}

func TestAChangeOfMindDoubtsOnlyWhatLasts(t *testing.T) {
	for earlier, want := range map[string]int{"Always indent with tabs.": 2, "Why are the tabs so wide?": 0} {
		s := apply(prompt(earlier), prompt("Actually, indent with spaces instead of tabs."))
		expect.Equal(t, s.Messages[0].Sentences[0].DoubtedBy, want)
	}
}

func TestLiftsStopsWhenAsked(t *testing.T) {
	calls := 0
	said("The restriction is lifted. Forget the rule about the linter.").Lifts(func(*session.Sentence, scope.Lift) bool { calls++; return false })
	expect.Equal(t, calls, 1)
}

func FuzzAnyPromptIsReadForRules(f *testing.F) {
	for _, seed := range []string{"", "\xff in this repo", `"`, "never ,,, in this repo", "不要 `在` 这个仓库里", "instead of from now on", "the rule is lifted「"} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		scope.Of(scope.Sentence{Text: text, Lead: text})
		scope.ReadLift(text).Ends([]scope.Rule{{Text: text}})
		scope.Contradicts(text, text)
		scope.Split(text)
	})
}

func BenchmarkReadingAPromptForRules(b *testing.B) {
	m := said("Add a CSV export to the reports page, for the finance team. It should stream rows in batches, and not load them all. Don't change the public API.")
	for b.Loop() {
		m.WideRules()
		for range m.Lifts {
			b.Fatal("it lifts nothing")
		}
	}
}
