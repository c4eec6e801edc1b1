package shellrun_test

import (
	"strings"
	"testing"

	"ckpt/internal/shell/shellrun"
)

const unknown, passed, failed = shellrun.Unknown, shellrun.Passed, shellrun.Failed

func TestVerdictFollowsTheExitStatus(t *testing.T) {
	for _, c := range []struct {
		command, output string
		status, want    shellrun.Verdict
	}{
		{"go test", "", passed, passed},
		{"go test", "FAIL is only a word here", passed, passed},
		{"cd x && pytest > log 2>&1 && echo ok", "", failed, failed},
		{"pytest && echo ok", "ok", passed, passed},
		{"make lint && make test", "", failed, failed},
		{"go test && git commit -m x", "", passed, passed},
		{"go test && git commit -m x", "", failed, unknown},
		{"go test && git commit -m x", "ok  \tcart\t0.1s\nnothing to commit", failed, passed},
		{"go test | tail", "", passed, unknown},
		{"go test | grep FAIL", "", failed, unknown},
		{"go test; ls", "", passed, unknown},
		{"go test\nls", "", passed, unknown},
		{"tsc; go test", "", passed, unknown},
		{"go test || true", "", passed, unknown},
		{"go test &", "", passed, unknown},
		{"! go test", "", passed, unknown},
		{"true || go test", "", passed, unknown},
		{"for p in a b; do go test $p; done", "", passed, unknown},
		{"if go test; then echo y; fi", "", passed, unknown},
		{"bash -c 'go test' | cat", "", passed, unknown},
		{"set -o pipefail; go test | tail", "", passed, passed},
		{"bash -o pipefail -c 'go test | tee x'", "", failed, failed},
		{"set -o pipefail; go test | grep FAIL", "", failed, unknown},
		{"set -euo pipefail\ngo vet\ngo test\necho done", "", passed, passed},
		{"set -e; go vet && go test; echo done", "", passed, unknown},
		{"go test || exit 1; ls", "", passed, passed},
		{"go test > log; rc=$?; tail log; exit $rc", "", failed, failed},
		{"pytest > log; echo EXIT=$?", "EXIT=1", passed, failed},
		{"pytest > log; echo EXIT=$?; tail -1 log", "EXIT=0\nwhatever", passed, passed},
		{"pytest > log; echo $?", "2", passed, failed},
		{`pytest > log; printf '\nstatus: %d\n' $?`, "\nstatus: 0", passed, passed},
		{`out=$(pytest); s=$?; echo "exit code $s"`, "exit code 5", passed, failed},
		{`pytest | tail; echo "EXIT=$?"`, "EXIT=0", passed, unknown},
		{`pytest | tail; echo "EXIT=${PIPESTATUS[0]}"`, "EXIT=1", passed, failed},
		{"pytest; ls; echo EXIT=$?", "EXIT=0", passed, unknown},
		{"tsc && echo good || echo bad", "good", passed, passed},
		{"tsc && echo good || echo bad", "bad", passed, failed},
		{"go test ./... | head -2", "ok  \ta\t0.1s\nok  \tb\t0.1s", passed, unknown},
		{"go test ./... | grep ^ok", "ok  \ta\t0.1s", passed, unknown},
		{"go test ./... | grep -E 'ok|FAIL'", "ok  \ta\t0.1s", passed, passed},
		{"tsc | tail; pytest | tail", "3 passed in 1s", passed, unknown},
		{"git commit -qm x", "", passed, passed},
		{"git commit -qm x | tail", "", passed, unknown},
		{"git commit -m x | tail", "[main 1a2b3c4] x", passed, passed},
		{"git commit -m x; ls", "nothing to commit", passed, failed},
		{"git push -q; ls", "", passed, unknown},
		{"git push 2>&1 | tail", "   1a2b3c4..5d6e7f8  main -> main", passed, passed},
		{"git push 2>&1 | tail", " ! [rejected]  main -> main (fetch first)", passed, failed},
		{"git push 2>&1 | tail", "   1a2b3c4..5d6e7f8  main -> origin/main", passed, unknown},
		{"pytest || { echo no; exit 1; }", "", passed, passed},
		{"pytest; echo $?", "3 warnings\n0", passed, passed},
		{"pytest; echo $?", "3\n0", passed, unknown},
		{"pytest; echo EXIT=$?", "3 warnings\nEXIT=0", passed, passed},
		{"git commit -m x && git push | tail", "[main 1a2b3c4] x\n ! [rejected]  main -> main", passed, failed},
		{"go test ./a | tail; go test ./b | tail", "ok  \ta\t0.1s\nok  \tb\t0.1s", passed, passed},
		{"pytest; s=1; echo $s", "1", passed, unknown},
		{"go test | tail (", "", passed, unknown},
		{"go test | (cat)", "ok  \ta\t0.1s", passed, passed},
		{"go test | tail", "Downloaded in 0.1s", passed, unknown},
		{"mvn test | tail", "Sent Errors: 3 " + strings.Repeat("and more ", 20), passed, unknown},
		{"pytest; echo $?", "3 warnings", passed, unknown},
	} {
		if got := shellrun.Parse(c.command).Verdict(c.status, c.output); got != c.want {
			t.Errorf("%q with status %d and output %q: got %d, want %d", c.command, c.status, c.output, got, c.want)
		}
	}
}

func TestVerdictReadsTheRunnersWords(t *testing.T) {
	for command, outputs := range map[string][2]string{
		"go test ./...":           {"ok  \tcart\t(cached)", "ok  \tcart\t0.1s\nFAIL\ttax [build failed]"},
		"cargo test":              {"test result: ok. 3 passed; 0 failed", "test result: ok. 3 passed; 0 failed\nerror: doctest broke"},
		"cargo clippy":            {"    Finished `dev` profile in 1s", "error[E0425]: cannot find value"},
		"pytest":                  {"error: logged on purpose\n=== 9 passed, 1 skipped in 1s ===", "=== 9 passed, 1 error in 1s ==="},
		"python -m unittest":      {"Ran 2 tests\n\nOK", "FAILED (failures=1)"},
		"npx jest":                {"✓ rejects 3 failed logins\nTests:       4 passed, 4 total", "Tests:       1 failed, 3 passed, 4 total"},
		"npx vitest run":          {" Tests \x1b[32m4 passed\x1b[39m (4)", " Tests \x1b[31m1 failed\x1b[39m | 3 passed (4)"},
		"bun test":                {" 4 pass\n 0 fail", " 4 pass\n 1 fail"},
		"npm test":                {"# pass 4\n# fail 0", "# pass 4\n# fail 2"},
		"npx mocha":               {"4 passing (9ms)", "4 passing (9ms)\n1 failing"},
		"mvn test":                {"[INFO] Tests run: 4, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS", "[INFO] BUILD FAILURE"},
		"mvn -q install":          {"[INFO] BUILD SUCCESS", "[ERROR] Tests run: 4, Failures: 0, Errors: 1"},
		"./gradlew :app:unitTest": {"BUILD SUCCESSFUL in 2s", "4 tests completed, 1 failed"},
		"dotnet test":             {"Passed!  - Failed:     0, Passed:     4", "Failed!  - Failed:     1, Passed:     3"},
		"dotnet build":            {"Build succeeded.\n    0 Error(s)", "    2 Error(s)"},
		"bundle exec rspec":       {"4 examples, 0 failures", "4 examples, 1 failure"},
		"vendor/bin/phpunit":      {"OK (4 tests, 9 assertions)", "Tests: 4, Assertions: 9, Failures: 1."},
		"swift test":              {"Executed 4 tests, with 0 failures (0 unexpected)\nTest Suite 'All tests' passed", "Executed 4 tests, with 1 failure (0 unexpected)"},
		"xcodebuild build":        {"** BUILD SUCCEEDED **", "** BUILD FAILED **"},
		"xcodebuild test":         {"** TEST SUCCEEDED **", "** TEST FAILED **"},
		"npx tsc":                 {"Found 0 errors.", "a.ts(1,1): error TS2304: Cannot find name"},
		"npx eslint .":            {"✖ 2 problems (0 errors, 2 warnings)", "✖ 2 problems (2 errors, 0 warnings)"},
		"ruff check":              {"All checks passed!", "Found 3 errors."},
		"make check":              {"12 passed in 1s", "12 passed in 1s\nmake[1]: *** [lint] Error 1"},
		"go test ./cart":          {"ok cart 0.1s", "ok so far\nFAIL cart"},
		"go test ./tax":           {"ok\ttax", "FAIL\ttax"},
		"go test ./fee":           {"ok  \tfee", "FAIL\tfee"},
		"node --test":             {"ℹ fail 0", "ℹ fail 1"},
		"swift test --parallel":   {"Test run with 4 tests passed after 1 second.", "Test run with 4 tests failed after 1 second."},
		"dotnet test -v q":        {"Test summary: total: 4, failed: 0", "Test summary: total: 4, failed: 1"},
		"biome check":             {"Checked 4 files in 2ms. No fixes applied.", "Found 2 errors."},
		"turbo build":             {"Tasks:    2 successful, 2 total", "ERROR  run failed"},
	} {
		script := shellrun.Parse(command + " 2>&1 | tail")
		for output, want := range map[string]shellrun.Verdict{outputs[0]: passed, outputs[1]: failed, "Downloading…": unknown} {
			if got := script.Verdict(passed, output); got != want {
				t.Errorf("%s printing %q: got %d, want %d", command, output, got, want)
			}
		}
	}
}
