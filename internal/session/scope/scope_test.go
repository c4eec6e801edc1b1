package scope_test

import (
	"strings"
	"testing"

	"ckpt/internal/session/scope"
	"ckpt/internal/testbed/expect"
)

func TestWhatALiftEnds(t *testing.T) {
	for _, c := range []struct {
		rule, lift string
		ends       bool
	}{
		{"Always use pnpm.", "We no longer use pnpm.", true},
		{"Always use pnpm.", "pnpm is no longer required.", true},
		{"Never edit api/gen.", "You can edit api/gen now.", true},
		{"Never edit api/gen or the vendor folder.", "You can edit api/gen now.", false},
		{"Never read api/gen.", "You can edit api/gen now.", false},
		{"Never add emojis to commit messages.", "Emojis in commit messages are fine from now on.", true},
		{"Never add dependencies.", "You can add tests now.", false},
		{"Use pnpm not npm.", "We no longer use pnpm.", true},
		{"Use pnpm not npm.", "We no longer use npm.", false},
		{"항상 테스트를 먼저 실행하세요.", "테스트 규칙은 해제합니다.", true},
		{"항상 테스트를 먼저 실행하세요.", "배포 규칙은 해제합니다.", false},
		{"必ず単体試験を実行して。", "単体試験のルールは解除します。", true},
		{"必ず単体試験を実行して。", "配備のルールは解除します。", false},
	} {
		if got := scope.ReadLift(c.lift).Ends([]scope.Rule{{Text: c.rule, Scope: scope.Task}}); (len(got) == 1) != c.ends {
			t.Errorf("%q after %q ends %v", c.lift, c.rule, got)
		}
	}
}

func TestSplit(t *testing.T) {
	for sentence, want := range map[string][2]string{
		"Fix the login, and always use pnpm in this repo":        {"always use pnpm in this repo", ""},
		"Never touch billing, and always use pnpm in this repo":  {"always use pnpm in this repo", "Never touch billing"},
		"Always print `ready, and never exit` in this repo":      {"Always print `ready, and never exit` in this repo", ""},
		"Always log (briefly, and never a token) in this repo":   {"Always log (briefly, and never a token) in this repo", ""},
		"Never touch billing, and always use pnpm for this task": {"Never touch billing, and always use pnpm for this task", ""},
	} {
		placed, others := scope.Split(sentence)
		expect.Equal(t, [2]string{placed, others}, want)
	}
}

func TestAnUnlikelyOrRamblingSentenceIsNoWideRule(t *testing.T) {
	const rule = "Always use pnpm in this repo"
	expect.Equal(t, scope.Of(scope.Sentence{Text: rule}), scope.Repository)
	expect.Equal(t, scope.Of(scope.Sentence{Text: rule + strings.Repeat(" with its many scripts", 10)}), scope.Task)
	for odds, want := range map[float32]bool{0: true, -10: false} {
		expect.Equal(t, scope.IsRule(scope.Sentence{Text: "Don't touch billing for this task", Odds: odds}), want)
	}
}

func TestAnErrandWithABanIsNoWideRule(t *testing.T) {
	for sentence, want := range map[string]scope.Scope{
		"Upgrade lodash in all my projects but don't push":             scope.Task,
		"Replace moment with dayjs in this repo and never touch tests": scope.Task,
		"Always use pnpm in this repo but don't commit its store":      scope.Repository,
	} {
		expect.Equal(t, scope.Of(scope.Sentence{Text: sentence, Odds: 1}), want)
	}
}

func TestOnlyANewStateOfThingsLiftsAWideRule(t *testing.T) {
	rules := []scope.Rule{{Text: "Never push to main in this repo.", Scope: scope.Repository}}
	for lift, want := range map[string]int{"Pushing to main is allowed now.": 1, "You can push to main now.": 0, "Pushing to main is not allowed now.": 0} {
		expect.Equal(t, len(scope.ReadLift(lift).Ends(rules)), want)
	}
}
