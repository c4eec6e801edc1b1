package risky_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"ckpt/internal/shell/risky"
)

func lines(t testing.TB, name string) []string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "⏎", "\n")
	}
	return lines
}

func reason(command string, patterns ...string) string {
	exists := func(path string) bool { return path == "/w/risky.go" || path == "/w/testdata" }
	risk, _ := risky.Shell{Dir: "/w", Patterns: patterns, Exists: exists}.Find(command)
	return risk.Reason
}

// cases maps each command to its reason, which is empty for a harmless one.
func cases(t testing.TB) map[string]string {
	cases := map[string]string{}
	for _, line := range lines(t, "risky.txt") {
		want, command, _ := strings.Cut(line, " | ")
		cases[command] = want
	}
	for _, command := range lines(t, "harmless.txt") {
		cases[command] = ""
	}
	return cases
}

func TestCommands(t *testing.T) {
	for command, want := range cases(t) {
		if got := reason(command); got != want {
			t.Errorf("%s\n\tgot %q, want %q", command, got, want)
		}
	}
}

func TestWrappingKeepsTheVerdictAndPrintingRemovesIt(t *testing.T) {
	wrappers := []string{"bash -c %s", "eval %s", "true && sudo sh -ec %s", "(env A=1 zsh -c %s) | cat", "echo $(timeout 5 sh -c %s)"}
	quote := func(text string) string {
		quoted, err := syntax.Quote(text, syntax.LangBash)
		if err != nil {
			t.Fatal(err)
		}
		return quoted
	}
	random := rand.New(rand.NewPCG(1, 2))
	all := cases(t)
	for _, original := range slices.Sorted(maps.Keys(all)) {
		command := original
		for range 3 {
			command = fmt.Sprintf(wrappers[random.IntN(len(wrappers))], quote(command))
			if got := reason(command); got != all[original] {
				t.Errorf("%s\n\tgot %q, want %q", command, got, all[original])
			}
			if got := reason("git commit -m " + quote(command)); got != "" {
				t.Errorf("%s as a message: got %q", command, got)
			}
		}
	}
}

func TestUserPatterns(t *testing.T) {
	patterns := []string{"(", `terraform (apply|destroy)`, `^git tag -d`, `(?i)^update \w+ set`, `deploy\.sh.*prod`}
	for command, want := range map[string]bool{
		"cd infra && sudo terraform destroy":  true,
		"bash -c 'terraform apply'":           true,
		"git -C x tag -d v1":                  true,
		"psql -c 'update users set a = 1'":    true,
		"./deploy.sh --to 'the prod cluster'": true,
		"terraform plan":                      false,
		"echo terraform destroy":              false,
		"git commit -m 'terraform destroy'":   false,
	} {
		if got := reason(command, patterns...); (got != "") != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

// effects writes each as its action and paths, with * for anywhere in a folder's work tree.
func effects(command string, powerShell bool) string {
	risk, _ := risky.Shell{Dir: "/w/app", Home: "/h", PowerShell: powerShell}.Find(command)
	var lines []string
	for _, effect := range risk.Effects {
		words := append([]string{string(effect.Action)}, effect.Paths...)
		if effect.Anywhere {
			words = append(words, "*"+effect.Dir)
		}
		if words = append(words, effect.Names...); effect.From != "" {
			words = append(words, "from", effect.From)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(slices.Compact(lines), "; ")
}

func TestWhatACommandTakes(t *testing.T) {
	for command, want := range map[string]string{
		"cd ../lib && git clean -fd":                       "cleans /w/lib",
		"(cd /x; ls); git clean -fdX":                      "cleans ignored /w/app",
		"cd /x | cat; git clean -fd":                       "cleans /w/app",
		"cd /x; cd -; git clean -fd":                       "cleans /w/app",
		"pushd /x; git clean -f; popd; git clean -f":       "cleans /x; cleans /w/app",
		"git -C /x -C 'y' clean -f; git clean -f":          "cleans /x/y; cleans /w/app",
		"git --work-tree=/x clean -f":                      "cleans /x",
		"D=/x; env -C \"$D/y\" git clean -f":               "cleans /x/y",
		"bash -c 'cd ~/lib; git clean -f'; git clean -f":   "cleans /h/lib; cleans /w/app",
		"cd; rm -r a $HOME/b \"$PWD/c\" /x/$name/y":        "removes /h/a /h/b /h/c /x",
		"cd \"$(git rev-parse --show-toplevel)\"; rm -r a": "removes */w/app",
		"find /x ../y -delete":                             "removes /x /w/y",
		"find . -name '*.a' -o -name '*.b' -delete":        "removes /w/app *.a *.b",
		"find . -name '*.a' -o -type l -delete":            "removes /w/app",
		"find . ! -name '*.a' -delete":                     "removes /w/app",
		"find . -name '*.pyc' | xargs rm":                  "removes /w/app *.pyc",
		"find . -name x -exec sh -c 'rm \"$1\"' _ {} \\;":  "removes /w/app x",
		"for f in a *.b; do rm $f; done":                   "removes /w/app/a; removes /w/app/*.b",
		"rm -r {a,b}/c":                                    "removes /w/app/a/c /w/app/b/c",
		"mv a /t; rm b; rm -r /t":                          "removes /t; removes /w/app/a; removes /w/app/b",
		"t=$(mktemp -d); rm -r $t":                         "removes /tmp/tmp.XXXXXXXXXX",
		"git checkout v1 -- a":                             "reverts /w/app/a from v1",
		"git add -A && git reset --hard":                   "cleans */w/app; reverts */w/app from HEAD",
		"git stash drop 'stash@{2}'":                       "drops a stash */w/app 2",
		"git stash && git stash drop":                      "reverts */w/app from HEAD; drops a stash */w/app",
		"sqlite3 dev.db 'drop table a'":                    "changes a database */w/app; overwrites /w/app/dev.db",
		"git clean -f a":                                   "cleans /w/app/a",
		"git clean -ff":                                    "cleans /w/app; cleans repositories /w/app",
		"git clean --force --force":                        "cleans /w/app; cleans repositories /w/app",
		"git clean -f fluff":                               "cleans /w/app/fluff",
		"git restore a":                                    "reverts /w/app/a",
		"git restore -SW a":                                "reverts /w/app/a from HEAD",
		"git branch -D old":                                "drops a branch */w/app old",
		"git branch -D $name":                              "drops a branch */w/app",
		"git stash list; git stash drop":                   "drops a stash */w/app 0",
		"git stash -u; git stash drop":                     "reverts */w/app from HEAD; cleans */w/app; drops a stash */w/app",
		"git checkout -- a b":                              "reverts /w/app/a /w/app/b",
		"git checkout v1 a":                                "reverts /w/app/a from v1",
		"git checkout . a":                                 "reverts /w/app /w/app/a",
		"find -delete":                                     "removes /w/app",
		"find . -type l -o -name '*.a' -delete":            "removes /w/app",
		"find . ! \\( -name '*.a' \\) -delete":             "removes /w/app",
		"find . -name \"$x\" -delete":                      "removes /w/app",
		"d=/x; rm -r ${d/x/y}/a":                           "removes */w/app",
		"rm -r a -- -b -c":                                 "removes /w/app/a /w/app/-b /w/app/-c",
		"env -iC /x git clean -f":                          "cleans /x",
		"export A; b=; rm -r a":                            "removes /w/app/a",
		"find /x -exec rm {}":                              "removes /x",
		"find . -name x -exec sh -c 'rm {}' \\;":           "removes /w/app x",
		`find . -name x -exec sh -c "rm '{}'" \;`:          "removes /w/app x",
		"ls | xargs -I{} rm out/{}.o":                      "removes /w/app/out",
		`bash -c "rm -r $x/a"`:                             "removes */w/app",
		`bash -c "rm $x"`:                                  "removes */w/app",
		`eval "cd $x && rm -r a"`:                          "removes */w/app",
		"rm -r ${${d}:h}":                                  "removes */w/app",
		"rm -r src/**/gen lib/{1..9}":                      "removes /w/app/src /w/app/lib",
		"rm -r " + strings.Repeat("{a,b}", 11):             "removes */w/app",
		"psql -c 'drop table a' shop":                      "changes a database */w/app",
	} {
		if got := effects(command, false); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestPowerShell(t *testing.T) {
	for command, want := range map[string]string{
		`Remove-Item -Rec -Force .\src, 'my docs'`:                     "removes /w/app/src /w/app/my docs",
		`cd ..\lib\; git clean -fd`:                                    "cleans /w/lib",
		`gci src -Recurse -Filter *.cs | ForEach-Object { ri $_ }`:     "removes /w/app/src *.cs",
		`Get-ChildItem | Where-Object { $_.Length -eq 0 } | del`:       "removes /w/app",
		`foreach ($f in $files) { rm $f -ErrorAction Stop }`:           "removes */w/app",
		`if (Test-Path out) { rmdir out -Recurse }`:                    "removes /w/app/out",
		"$x = git `\n reset --hard":                                    "reverts */w/app from HEAD",
		`rm -Force a.txt`:                                              "",
		`Remove-Item * -Recurse -WhatIf`:                               "",
		`git commit -m "say ""no""; rm -r x" # ; rm -r y`:              "",
		"Set-Content a.ps1 @'\nRemove-Item -Recurse x\n'@; Write-Host": "",
		`ls || rm -r a`:                 "removes /w/app/a",
		"rm -r `\r\n a":                 "removes /w/app/a",
		`$x = rm -r a`:                  "removes /w/app/a",
		`$x = Remove-Item -Recurse a`:   "removes /w/app/a",
		`ls || rm a.txt`:                "",
		`iex 'rm -r a'`:                 "removes /w/app/a",
		"rm -r a` b":                    "removes /w/app/a b",
		`ri src -Include *.cs -Recurse`: "removes /w/app/src *.cs",
		`ri src -Include *.cs`:          "removes /w/app/src *.cs",
		`ri src -Recurse -Exclude a -EA 0 -Depth 2 2>err`: "removes /w/app/src",
		`rd /s /q src`:                            "removes /w/app/src",
		`ri src\*.cs -Recurse`:                    "removes /w/app/src *.cs",
		`gci a, b -Filter *.cs | ri`:              "removes /w/app/a /w/app/b *.cs * *",
		`gci src | sort; gci | echo; echo a | ri`: "removes */w/app",
		"echo @'\nit's; rm -r x\n'@":              "",
	} {
		if got := effects(command, true); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestAPathThatExistsIsNoPattern(t *testing.T) {
	for exists, want := range map[bool]string{true: "/w/app/(shop)", false: "/w/app"} {
		risk, _ := risky.Shell{Dir: "/w", Exists: func(string) bool { return exists }}.Find("rm -r 'app/(shop)'")
		if got := risk.Effects[0]; !slices.Equal(got.Paths, []string{want}) || got.Unsure == exists {
			t.Errorf("exists is %v: got %+v", exists, got)
		}
	}
}

func TestACommandPastTheLimitsCountsAsRisky(t *testing.T) {
	var variables strings.Builder
	for i := range 600 {
		fmt.Fprintf(&variables, "a%d=x;", i)
	}
	for _, command := range []string{
		variables.String(),
		strings.Repeat("(", 100_000),
		"echo " + strings.Repeat("x", 1<<20),
		strings.Repeat("sudo ", 1000) + "ls",
		`a='eval $a; eval $a'; eval $a`,
		"a=x;" + strings.Repeat("a=$a$a;", 100) + "eval $a",
		"a='" + strings.Repeat("x ", 40_000) + "'; echo" + strings.Repeat(" $a", 40_000),
		strings.Repeat("echo a|", 20_000) + "cat",
	} {
		if got := reason(command); got != "command too large to read" {
			t.Errorf("%.40s: got %q", command, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	for command := range cases(f) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		risk, found := risky.Shell{Dir: "/w", Patterns: []string{"x*$"}}.Find(command)
		if found != (len(risk.Effects) > 0) {
			t.Errorf("found is %v with %+v", found, risk)
		}
	})
}

func BenchmarkHarmless(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		reason(`cd internal && go test ./... -run 'TestSave' 2>&1 | tail -20`)
	}
}
