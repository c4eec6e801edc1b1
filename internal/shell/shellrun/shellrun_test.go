package shellrun_test

import (
	"fmt"
	"strings"
	"testing"

	"ckpt/internal/shell/shellrun"
)

func TestParse(t *testing.T) {
	kinds := []string{"lookup", "other", "commit", "push", "build", "lint", "test"}
	for command, want := range map[string]string{
		`rg -n "a|b" src | head -5`:                       "",
		`test -f x && echo "go test"`:                     "",
		"cat > notes <<EOF\ngit push\nEOF":                "",
		"git status && git log --oneline; pytest --help":  "",
		"git push --dry-run":                              "",
		"cd api && CI=1 timeout 60 go test ./... 2>&1":    "test:go test ./...",
		"(source .venv/bin/activate && pytest -q) | tail": "test:pytest -q",
		"bash -lc 'npm run lint:fix && make'":             "lint:npm run lint:fix build:make",
		"./scripts/run_tests.sh":                          "test:./scripts/run_tests.sh",
		"cargo clippy; cargo build":                       "lint:cargo clippy build:cargo build",
		"pip install pytest":                              "other:pip install pytest",
		`echo \'; go test; echo \'`:                       "test:go test",
		"rm -r build":                                     "other:rm -r build",
		"git -C web commit -qm x && git push":             "commit:git commit push:git push",
		"dotnet test @(unclosed":                          "test:dotnet test @(unclosed",
		"npm test\n" + strings.Repeat("(", 100_000):       "test:npm test",
		"env CI=1 go test":                                "test:go test",
		"cp a test; gh pr check":                          "other:cp a test other:gh pr check",
		"npm --prefix=lint run dev":                       "other:npm --prefix=lint run dev",
		"./gradlew assembleDebug":                         "build:./gradlew assembleDebug",
		"CI=1 go test":                                    "test:go test",
		"env; make; exit 1":                               "build:make",
		"make $(go test)":                                 "other:make $(go test)",
		"bash run.sh":                                     "other:bash run.sh",
		"bash -c true":                                    "other:bash -c true",
		"python -c 'pytest'":                              "other:python -c 'pytest'",
	} {
		script := shellrun.Parse(command)
		var got []string
		for _, step := range script.Steps {
			got = append(got, kinds[step.Kind]+":"+step.Line())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.60q: got %q, want %q", command, got, want)
		}
	}
}

func TestMessage(t *testing.T) {
	for command, want := range map[string]string{
		`git commit -am "Fix it" --no-verify`:                      "Fix it",
		`git commit --message wip`:                                 "wip",
		"git commit -m \"$(cat <<'EOF'\nAdd tax\n\nWhy.\nEOF\n)\"": "Add tax",
		`git commit --amend`:                                       "",
		`git commit -m`:                                            "",
	} {
		if got := shellrun.Parse(command).Steps[0].Message(); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestOutputShowsAFailure(t *testing.T) {
	for output, want := range map[string]bool{
		"ok\tshop/cart\t0.1s":                    false,
		"12 passed, 0 failed":                    false,
		"✓ shows an error when the cart is full": false,
		"0 issues.":                              false,
		"FAIL\tshop/cart\t0.1s":                  true,
		"=== 2 failed, 9 passed in 1.2s ===":     true,
		"./cart.go:9:2: undefined: total":        true,
		"src/a.ts(3,1): error TS2304":            true,
		"test result: FAILED. 1 passed":          true,
	} {
		if failed := shellrun.Parse("make test | tail").Verdict(shellrun.Passed, "header\n"+output) == shellrun.Failed; failed != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}

func TestGitOutput(t *testing.T) {
	id, subject := shellrun.Committed("[hook] ran\n[main (root-commit) 0a1b2c3] First [draft]\n 1 file changed")
	branch := shellrun.Branch("git switch -c fix/tax", "Switched to a new branch 'fix/tax'")
	if got := fmt.Sprint(id, "|", subject, "|", branch, "|", shellrun.Branch("cat log", "Switched to branch 'x'")); got != "0a1b2c3|First [draft]|fix/tax|" {
		t.Error(got)
	}
}

func TestOnlyShows(t *testing.T) {
	for command, want := range map[string]bool{
		`sed -n '1,80p' a.go`:                 true,
		`cd x && rg -n "a|b; make" 2>&1 | wc`: true,
		"git diff\ncat a":                     true,
		`cat a && go test`:                    false,
		`go test | grep FAIL`:                 false,
		`cat "$(make)"`:                       false,
		`grep FAIL test.log`:                  false,
		`git status`:                          false,
		`cat a\; & make`:                      false,
		"cat <<E\nfind what's left\nE\nmake":  false,
	} {
		if got := shellrun.OnlyShows(command); got != want {
			t.Errorf("OnlyShows(%q) = %t", command, got)
		}
	}
}

func TestPullRequest(t *testing.T) {
	const output = "https://example.com/a/b/pull/7\nSee https://example.com/a/b/pull/new/fix"
	for command, want := range map[string]string{"gh pr create --fill": "https://example.com/a/b/pull/7", "gh pr view": ""} {
		if got := shellrun.Parse(command).Steps[0].PullRequest(output); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestAStashOutlastsASubshell(t *testing.T) {
	for command, want := range map[string]bool{
		"(git stash -q) && go test":                 true,
		"git stash; (make; git stash pop); go test": false,
	} {
		steps := shellrun.Parse(command).Steps
		if got := steps[len(steps)-1].Stashed; got != want {
			t.Errorf("%s: stashed is %v", command, got)
		}
	}
}
